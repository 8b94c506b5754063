:- module(intension_concept_grammar, [ground_grammar/3]).

/** <module> Grounding a grammar file for a domain

A grammar file is never consulted. Its guards and helper clauses are interpreted here, and can
reach only the domain, each other and a few pure built-ins.
*/

:- use_module(concept_core, [domain_dimension/3, domain_value/3, fresh_variable/3, joined/3]).
:- use_module(terms, [decode_term/2, encode_term/2, input_error/2]).

max_nonterminals(500).
max_inferences(20_000_000).

%!  ground_grammar(+Sentences:list, +Domain, -Nonterminals:list) is det.
%
%   Nonterminals lists what the start symbol can reach, itself first, as
%   nonterminal(Name, Scope, Productions). Scope has its variables, and each production is
%   production(Name, Line, Formula, Options). Sentences is a list of Line-Clause.

ground_grammar(Sentences, DomainData, Data) :-
    decode_term(DomainData, Domain),
    findall(clause(Head, Body, Line), sentence(Sentences, Head, Body, Line), Clauses),
    (   memberchk(clause(start(Start, Object), true, _), Clauses), var(Object)
    ->  Object = var(0, object)
    ;   input_error("the grammar has no start(Nonterminal, Object), such as start(rule(X), X)", [])
    ),
    Grammar = grammar(Clauses, Domain),
    nonterminal(Start, Grammar),
    expand([Start], [], Grammar, Nonterminals),
    encode_term(Nonterminals, Data).

sentence(Sentences, Head, Body, Line) :-
    member(Line-Data, Sentences),
    decode_term(Data, Clause),
    ( Clause = (Head :- Body) -> true ; Head = Clause, Body = true ).

expand([], _, _, []).
expand([Symbol|Queue], Done, Grammar, Nonterminals) :-
    memberchk(Symbol, Done),
    !,
    expand(Queue, Done, Grammar, Nonterminals).
expand([Symbol|Queue0], Done, Grammar, [nonterminal(Name, Scope, Productions)|Nonterminals]) :-
    max_nonterminals(Limit),
    (   length(Done, Limit)
    ->  input_error("the grammar has over ~d nonterminals; limit its nesting in a guard", [Limit])
    ;   true
    ),
    symbol_name(Symbol, Name),
    scope(Symbol, Scope),
    findall(Production-Children, production(Symbol, Scope, Grammar, Production, Children), Found),
    findall(Production, member(Production-_, Found), Productions),
    findall(Child, ( member(_-Children, Found), member(Child, Children) ), Reached0),
    sort(Reached0, Reached),
    append(Queue0, Reached, Queue),
    expand(Queue, [Symbol|Done], Grammar, Nonterminals).

production(Symbol, Scope, Grammar, production(Name, Line, Formula, Options), Children) :-
    Grammar = grammar(Clauses, _),
    member(clause(production(Name, Symbol, Surface, Options), Guard, Line), Clauses),
    at_line(Line, instances(Name-Surface-Options, Guard, Grammar, Instances)),
    member(Name-Surface-Options, Instances),
    at_line(Line, phrase(formula(Surface, Scope, Grammar, Formula), Children)).

at_line(Line, Goal) :-
    catch(Goal, input_error(Cause), throw(input_error(Cause, Line))).

instances(Template, Guard, Grammar, Instances) :-
    max_inferences(Limit),
    call_with_inference_limit(findall(Template, prove(Guard, Grammar), Instances), Limit, Outcome),
    (   Outcome == inference_limit_exceeded
    ->  input_error("this production's guard does not end", [])
    ;   true
    ).

scope(Term, Variables) :-
    findall(Variable, variable_in(Term, Variable), Found),
    sort(Found, Variables).

variable_in(var(Index, Sort), Variable) :-
    !,
    Variable = var(Index, Sort).
variable_in(Term, Variable) :-
    compound(Term),
    arg(_, Term, Argument),
    variable_in(Argument, Variable).

symbol_name(Symbol, Name) :-
    plain(Symbol, Plain),
    format(atom(Name), "~q", [Plain]).

plain(var(Index, Sort), Name) :-
    !,
    ( Sort == object -> atom_concat(v, Index, Name) ; atom_concat(Sort, Index, Name) ).
plain(Term, Plain) :-
    Term =.. [Functor|Arguments],
    findall(Each, ( member(Argument, Arguments), plain(Argument, Each) ), Plains),
    Plain =.. [Functor|Plains].


                 /*******************************
                 *            GUARDS            *
                 *******************************/

prove(Goal, _) :-
    \+ callable(Goal),
    !,
    input_error("a guard holds ~p where a goal should be", [Goal]).
prove((A, B), Grammar) :- !, prove(A, Grammar), prove(B, Grammar).
prove((If -> Then ; Else), Grammar) :-
    !,
    ( prove(If, Grammar) -> prove(Then, Grammar) ; prove(Else, Grammar) ).
prove((A ; B), Grammar) :- !, ( prove(A, Grammar) ; prove(B, Grammar) ).
prove(\+ Goal, Grammar) :- !, \+ prove(Goal, Grammar).
prove(findall(Template, Goal, All), Grammar) :- !, findall(Template, prove(Goal, Grammar), All).
prove(dimension(Name), grammar(_, Domain)) :- !, domain_dimension(Domain, Name, _).
prove(ordered(Name), grammar(_, Domain)) :- !, domain_dimension(Domain, Name, ordered).
prove(value(Name, Value), grammar(_, Domain)) :- !, domain_value(Domain, Name, Value).
prove(values(Name, Values), grammar(_, Domain)) :- !, member(dimension(Name, _, Values), Domain).
prove(Goal, Grammar) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    Grammar = grammar(Clauses, _),
    (   \+ \+ memberchk(clause(Head, _, _), Clauses)
    ->  member(Clause, Clauses),
        \+ Clause \= clause(Goal, _, _),
        copy_term(Clause, clause(Goal, Body, _)),
        prove(Body, Grammar)
    ;   pure(Name/Arity)
    ->  catch(Goal, error(_, _), input_error("a guard cannot compute ~p", [Goal]))
    ;   input_error("a guard calls ~q, which the grammar does not define", [Name/Arity])
    ).

pure(Predicate) :-
    memberchk(Predicate,
              [ true/0, fail/0, false/0, (=)/2, (\=)/2, (==)/2, (\==)/2, (@<)/2, (@>)/2,
                (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, (is)/2, number/1, atom/1,
                between/3, length/2, member/2, select/3, append/3, last/2, nth0/3, nth1/3
              ]).


                 /*******************************
                 *      FORMULAS TO THE CORE    *
                 *******************************/

%   formula(+Surface, +Scope, +Grammar, -Formula)// lists the nonterminals that Surface uses.

formula(Surface, _, _, _) -->
    { \+ callable(Surface) },
    !,
    { input_error("a production holds a variable or number where a formula should be", []) }.
formula(Truth, _, _, truth(Truth)) -->
    { memberchk(Truth, [true, false]) },
    !.
formula(not(Surface), Scope, Grammar, not(Formula)) -->
    !,
    formula(Surface, Scope, Grammar, Formula).
formula(Surface, Scope, Grammar, join(Connective, Left, Right)) -->
    { Surface =.. [Connective, A, B], memberchk(Connective, [and, or, xor, iff, implies]) },
    !,
    formula(A, Scope, Grammar, Left),
    formula(B, Scope, Grammar, Right).
formula(Surface, Scope, Grammar, quantify(Quantifier, Variable, Formula)) -->
    { Surface =.. [Quantifier, Range, Body], restriction(Quantifier, Connective) },
    !,
    ranging(Range, Body, Connective, Scope, Grammar, Variable, Formula).
formula(Surface, Scope, Grammar, compare(Operator, Left, Right)) -->
    { comparison(Surface, Operator, A, B) },
    !,
    term(A, Scope, Grammar, Left),
    term(B, Scope, Grammar, Right).
formula(Symbol, _, Grammar, hole(Name)) -->
    { nonterminal(Symbol, Grammar), symbol_name(Symbol, Name) },
    [Symbol].

restriction(exists, and).
restriction(forall, implies).

comparison(Surface, Operator, A, B) :-
    ( Surface = compare(Operator, A, B) -> true ; Surface =.. [Operator, A, B] ),
    atom(Operator),
    memberchk(Operator, [=, \=, <, >, =<, >=]).

nonterminal(Symbol, grammar(Clauses, _)) :-
    (   \+ ( callable(Symbol), ground(Symbol) )
    ->  input_error("a nonterminal has a variable that no quantifier binds", [])
    ;   functor(Symbol, Name, Arity),
        functor(Head, Name, Arity),
        \+ memberchk(clause(production(_, Head, _, _), _, _), Clauses)
    ->  input_error("~q is neither a formula nor a nonterminal with a production", [Name/Arity])
    ;   true
    ).

% Each quantifier binds its own copy of its variable, so that two may use one name.
ranging(Range0, Body0, Connective, Scope, Grammar, Variable, Formula) -->
    { copy_term(Range0-Body0, Range-Body),
      (   nonvar(Range), range(Range, Variable, Sort, Excluded), var(Variable)
      ->  fresh_variable(Scope, Sort, Variable)
      ;   input_error("a quantifier ranges over object(Y), other(Y, X), dimension(Q) or \c
                       ordered(Q), with a new variable first", [])
      ),
      findall(compare(\=, Variable, Other),
              ( member(Other, Excluded), must_have_sort([object], Other) ),
              Conditions)
    },
    formula(Body, [Variable|Scope], Grammar, Inner),
    { Conditions == []
    ->  Formula = Inner
    ;   joined(and, Conditions, Condition),
        Formula = join(Connective, Condition, Inner)
    }.

range(object(Y), Y, object, []).
range(other(Y, Xs), Y, object, Excluded) :- ( is_list(Xs) -> Excluded = Xs ; Excluded = [Xs] ).
range(dimension(Q), Q, dimension, []).
range(ordered(Q), Q, ordered, []).

term(Term, _, _, _) -->
    { var(Term) },
    !,
    { input_error("a comparison has a variable that no guard or quantifier binds", []) }.
term(var(Index, Sort), _, _, var(Index, Sort)) -->
    !.
term(value(Object, Dimension), _, grammar(_, Domain), value(Object, Term)) -->
    !,
    { must_have_sort([object], Object),
      (   \+ atom(Dimension)
      ->  must_have_sort([dimension, ordered], Dimension),
          Term = Dimension
      ;   domain_dimension(Domain, Dimension, _)
      ->  Term = const(Dimension)
      ;   input_error("the data have no dimension called ~q", [Dimension])
      )
    }.
term(count(Range, Body), Scope, Grammar, count([Variable], Formula)) -->
    !,
    ranging(Range, Body, and, Scope, Grammar, Variable, Formula).
term(Constant, _, _, const(Constant)) -->
    { ( atom(Constant) ; number(Constant) )
    ->  true
    ;   input_error("~p is not a constant, value(Object, Dimension) or count(Range, Formula)",
                    [Constant])
    }.

must_have_sort(Sorts, Term) :-
    (   nonvar(Term), Term = var(_, Sort), memberchk(Sort, Sorts)
    ->  true
    ;   Sorts = [Expected|_],
        input_error("expected a variable that the nonterminal or a quantifier binds to some ~w",
                    [Expected])
    ).
