% What a Popper bias file may say about a candidate program, in Popper's vocabulary.
%
% The candidate arrives as head_literal/4 and body_literal/4 facts, and the file's constraints
% accept or reject it. With any_clause instead, the body is free: that is used only to ask what the
% constraints demand of every clause. item(Tuple, Place, Item) takes tuples apart.

#defined any_clause/0.
#defined head_literal/4.
#defined body_literal/4.
#defined item/3.
#defined vars/2.
#defined head_vars/2.
#defined type/2.
#defined direction/2.
#defined bad_body/2.
#defined bad_body/3.
#defined head_pred/2.
#defined body_pred/2.
#defined constant/2.
#defined enable_pi/0.
#defined enable_recursion/0.
#defined non_datalog/0.
#defined max_vars/1.
#defined max_body/1.
#defined max_clauses/1.

% Any clause

{ body_literal(0, Predicate, Arity, Vars) } :-
    any_clause,
    body_pred(Predicate, Arity),
    vars(Arity, Vars),
    not type_mismatch(Predicate, Vars).

type_mismatch(Predicate, Vars) :-
    any_clause,
    body_pred(Predicate, Arity),
    vars(Arity, Vars),
    item(Vars, Place, Var),
    pred_arg_type(Predicate, Place, Type),
    fixed_var_type(Var, Other),
    Type != Other.

several(Type) :- any_clause, var_type(0, Var, Type), var_type(0, Other, Type), Var < Other.

% Forbidden literals

forbidden(Predicate, Vars) :- bad_body(Predicate, Vars).
forbidden(Predicate, Vars) :- bad_body(Predicate, _, Vars).
:- body_literal(_, Predicate, _, Vars), forbidden(Predicate, Vars).

% Clauses

clause(Clause) :- head_literal(Clause, _, _, _).

body_size(Clause, Size) :-
    not any_clause,
    clause(Clause),
    Size = #count { Predicate, Vars : body_literal(Clause, Predicate, _, Vars) }.

% Counting a free body would ground once for each size, so it may claim any.
1 { body_size(0, 1..Most) } 1 :- any_clause, max_body(Most).

size(Size) :- Size = #sum { Literals + 1, Clause : body_size(Clause, Literals) }.

num_clauses(Predicate, Count) :-
    head_literal(_, Predicate, _, _),
    Count = #count { Clause : head_literal(Clause, Predicate, _, _) }.

recursive_clause(Clause, Predicate, Arity) :-
    head_literal(Clause, Predicate, Arity, _),
    body_literal(Clause, Predicate, Arity, _).
base_clause(Clause, Predicate, Arity) :-
    head_literal(Clause, Predicate, Arity, _),
    not recursive_clause(Clause, Predicate, Arity).
recursive :- recursive_clause(_, _, _).

invented(Predicate, Arity) :- head_literal(_, Predicate, Arity, _), not head_pred(Predicate, Arity).
pi :- invented(_, _).

% Variables

var(0..Most - 1) :- max_vars(Most).
var_pos(Var, Vars, Place) :- vars(_, Vars), item(Vars, Place, Var).
var_member(Var, Vars) :- var_pos(Var, Vars, _).

head_var(Clause, Var) :- head_literal(Clause, _, _, Vars), item(Vars, _, Var).
body_var(Clause, Var) :- body_literal(Clause, _, _, Vars), item(Vars, _, Var).
clause_var(Clause, Var) :- head_var(Clause, Var).
clause_var(Clause, Var) :- body_var(Clause, Var).

singleton(Var) :-
    body_var(Clause, Var),
    not head_var(Clause, Var),
    #count { Predicate, Vars : body_literal(Clause, Predicate, _, Vars), item(Vars, _, Var) } = 1.

% Types and directions

pred_arg_type(Predicate, Place, Type) :- type(Predicate, Types), item(Types, Place, Type).
direction_(Predicate, Place, Way) :- direction(Predicate, Ways), item(Ways, Place, Way).

fixed_var_type(Var, Type) :-
    head_literal(0, Predicate, _, Vars),
    item(Vars, Place, Var),
    pred_arg_type(Predicate, Place, Type).

var_type(Clause, Var, Type) :-
    head_literal(Clause, Predicate, _, Vars),
    item(Vars, Place, Var),
    pred_arg_type(Predicate, Place, Type).
var_type(Clause, Var, Type) :-
    body_literal(Clause, Predicate, _, Vars),
    item(Vars, Place, Var),
    pred_arg_type(Predicate, Place, Type).

#show.
