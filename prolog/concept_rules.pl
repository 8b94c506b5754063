:- module(intension_concept_rules, [rule_formulas/4]).

/** <module> Reducing concept rules, written as clauses, to the core language

There are three steps:

  1. unfold: inline the predicates that the rule calls, and make each variable's scope explicit;
  2. eliminate: replace each variable that stands for a value or count by the term it equals, and
     give each of the others the narrowest quantifier that it can have;
  3. number the variables that are left.

Between the first two, a variable is v(Id) and a formula may also be exists(Variables, F),
all(Formulas), any(Formulas) or sort(Variable, Sort). A count is count(F), with F an exists/2.
*/

:- use_module(concept_core, [domain_dimension/3, domain_value/3, fresh_variable/3, joined/3]).
:- use_module(terms, [decode_term/2, encode_term/2, input_error/2]).

max_inferences(20_000_000).

%!  rule_formulas(+Heads:list, +Clauses:list, +Domain, -Formulas:list) is det.
%
%   Formulas has the meaning of each head under Clauses. A head's one variable is the object.

rule_formulas(Heads, ClauseData, DomainData, Formulas) :-
    decode_term(DomainData, Domain),
    in_temporary_module(Module,
                        store(ClauseData, Module),
                        reduce_all(Heads, program(Module, Domain, []), Formulas)).

% Clauses are kept as data, under a key that Prolog indexes, and are never called.
store(ClauseData, Module) :-
    dynamic(Module:definition/4),
    forall(( member(Data, ClauseData), decode_term(Data, Clause) ),
           (   ( Clause = (Head :- Body) -> true ; Head = Clause, Body = true ),
               Head =.. [Name|Parameters],
               length(Parameters, Arity),
               assertz(Module:definition(Name, Arity, Parameters, Body))
           )).

reduce_all(Heads, Program, Formulas) :-
    max_inferences(Limit),
    findall(Data,
            ( member(HeadData, Heads),
              decode_term(HeadData, Head),
              call_with_inference_limit(once(reduce(Head, Program, Formula)), Limit, Outcome),
              (   Outcome == inference_limit_exceeded
              ->  input_error("this rule is too large once its helpers are written out", [])
              ;   encode_term(Formula, Data)
              )
            ),
            Formulas).

reduce(Head, Program, Formula) :-
    term_variables(Head, [X]),
    unfold(Head, [X], Program, Unfolded),
    term_variables(X-Unfolded, Variables),
    foldl(name_variable, Variables, 0, _),
    sorts(all([sort(X, object), Unfolded]), Sorts),
    Program = program(_, Domain, _),
    eliminate(Unfolded, context(Sorts, Domain), Reduced),
    numbered(Reduced, [X-var(0, object)], Formula).

name_variable(v(Id), Id, Next) :-
    Next is Id + 1.


                 /*******************************
                 *           UNFOLDING          *
                 *******************************/

%   scoped(+Goal, +Outer, +Program, -Formula)
%
%   Goal's variables are existential, except the Outer ones. Those that occur only under negations
%   and counts belong to each of those, as in Prolog.

scoped(Goal0, Outer, Program, exists(Locals, Formula)) :-
    copy_term(Outer-Goal0, Outer-Goal),
    phrase(exposed(Goal), Exposed),
    term_variables(Outer-Exposed, Known),
    term_variables(Outer, Inherited),
    append(Inherited, Locals, Known),
    !,
    unfold(Goal, Known, Program, Formula).

exposed(Goal) --> { var(Goal) }, !.
exposed((A, B)) --> !, exposed(A), exposed(B).
exposed((A ; B)) --> !, exposed(A), exposed(B).
exposed(\+ _) --> !.
exposed(not(_)) --> !.
exposed(forall(_, _)) --> !.
exposed(aggregate_all(_, _, Count)) --> !, [Count].
exposed(Goal) --> [Goal].

unfold(Goal, _, _, _) :-
    \+ callable(Goal),
    !,
    input_error("a rule holds a variable or number where a goal should be", []).
unfold((A, B), Known, Program, all([F, G])) :-
    !,
    unfold(A, Known, Program, F),
    unfold(B, Known, Program, G).
unfold((A ; B), Known, Program, any([F, G])) :-
    !,
    unfold(A, Known, Program, F),
    unfold(B, Known, Program, G).
unfold(\+ Goal, Known, Program, not(Formula)) :-
    !,
    scoped(Goal, Known, Program, Formula).
unfold(aggregate_all(Kind, Goal, Count), Known, Program, compare(=, count(Formula), Term)) :-
    Kind == count,
    !,
    scoped(Goal, Known, Program, Formula),
    argument(Count, Term).
unfold(Goal, Known, Program, Formula) :-
    abbreviation(Goal, Expansion),
    !,
    unfold(Expansion, Known, Program, Formula).
unfold(Goal, _, program(_, Domain, _), Formula) :-
    primitive(Goal, Domain, Formula),
    !.
unfold(Goal, _, program(Module, Domain, Callers), any(Cases)) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    (   memberchk(Name/Arity, Callers)
    ->  input_error("~q calls itself, and concept rules cannot be recursive", [Name/Arity])
    ;   \+ Module:definition(Name, Arity, _, _)
    ->  input_error("a rule calls ~q, which is not defined; rules are built from object/1, \c
                     other/2, dimension/1, ordered/1 and value/3", [Name/Arity])
    ;   true
    ),
    findall(Parameters-Body,
            ( maplist(pattern, Arguments, Parameters),
              Module:definition(Name, Arity, Parameters, Body)
            ),
            Definitions),
    maplist(case(Arguments, program(Module, Domain, [Name/Arity|Callers])), Definitions, Cases).

pattern(Argument, Pattern) :-
    ( atomic(Argument) -> Pattern = Argument ; true ).

case(Arguments, Program, Parameters-Body0, Formula) :-
    foldl(pass(Arguments), Arguments, Parameters, Body0, Body),
    scoped(Body, Arguments, Program, Formula).

% A parameter that is a constant, or repeats another, becomes a test.
pass(Arguments, Argument, Parameter, Body0, Body) :-
    (   Parameter == Argument
    ->  Body = Body0
    ;   var(Parameter), \+ ( member(Other, Arguments), Other == Parameter )
    ->  Parameter = Argument,
        Body = Body0
    ;   Body = (Argument = Parameter, Body0)
    ).

abbreviation(not(Goal), \+ Goal).
abbreviation(forall(Case, Goal), \+ (Case, \+ Goal)).
abbreviation(member(_, List), false) :- List == [].
abbreviation(member(X, List), (X = First ; member(X, Rest))) :- is_list(List), List = [First|Rest].

primitive(true, _, all([])).
primitive(false, _, any([])).
primitive(fail, _, any([])).
primitive(object(X), _, sort(X, object)) :-
    must_be_object(X).
primitive(other(X, Y), _, all([sort(X, object), sort(Y, object), compare(\=, Y, X)])) :-
    must_be_object(X),
    must_be_object(Y).
primitive(dimension(D), Domain, sort(Term, dimension)) :-
    dimension_term(D, Domain, Term).
primitive(ordered(D), Domain, all([sort(Term, dimension), sort(Term, ordered)])) :-
    dimension_term(D, Domain, Term).
primitive(value(X, D, V), Domain, all([sort(X, object), sort(Dimension, dimension), Test])) :-
    must_be_object(X),
    dimension_term(D, Domain, Dimension),
    (   atom(V), \+ domain_value(Domain, D, V)
    ->  input_error("~q is not a value of the dimension that it is tested on", [V])
    ;   argument(V, Value)
    ),
    Test = compare(=, value(X, Dimension), Value).
primitive(Comparison, _, compare(Operator, Left, Right)) :-
    Comparison =.. [Spelling, A, B],
    operator(Operator, Spellings),
    memberchk(Spelling, Spellings),
    argument(A, Left),
    argument(B, Right).

operator(=, [=, ==, =:=]).
operator(\=, [\=, \==, =\=, dif]).
operator(<, [<, @<]).
operator(>, [>, @>]).
operator(=<, [=<, @=<]).
operator(>=, [>=, @>=]).

must_be_object(X) :-
    (   var(X)
    ->  true
    ;   input_error("objects have no names, so ~q must be a variable", [X])
    ).

dimension_term(D, Domain, Term) :-
    (   nonvar(D), \+ domain_dimension(Domain, D, _)
    ->  findall(Name, domain_dimension(Domain, Name, _), Names),
        input_error("~q is not among the dimensions ~q", [D, Names])
    ;   argument(D, Term)
    ).

argument(Argument, Term) :-
    (   var(Argument)
    ->  Term = Argument
    ;   ( atom(Argument) ; number(Argument) )
    ->  Term = const(Argument)
    ;   functor(Argument, Name, Arity),
        input_error("rules compare variables, names and numbers, and not ~q", [Name/Arity])
    ).


                 /*******************************
                 *          ELIMINATING         *
                 *******************************/

%   sorts(+Formula, -Sorts) pairs the variables for objects and dimensions with their sort.

sorts(Formula, Sorts) :-
    findall(v(Id)-Sort, ( sub_term(sort(v(Id), Sort), Formula), Sort \== ordered ), Found),
    sort(Found, Sorts),
    (   append(_, [Variable-_, Variable-_|_], Sorts)
    ->  input_error("a variable stands for both an object and a dimension", [])
    ;   true
    ).

eliminate(exists(Variables0, Body), Context, Formula) :-
    !,
    phrase(conjuncts(exists(Variables0, Body), Variables, []), Conjuncts),
    block(Variables, Conjuncts, Context, Formula).
eliminate(all(Parts), Context, Formula) :-
    !,
    phrase(conjuncts(all(Parts), Variables, []), Conjuncts),
    block(Variables, Conjuncts, Context, Formula).
eliminate(any(Parts), Context, Formula) :-
    !,
    maplist(eliminate_in(Context), Parts, Formulas0),
    exclude(==(truth(false)), Formulas0, Formulas),
    joined(or, Formulas, Formula).
eliminate(not(Body), Context, Formula) :-
    eliminate(Body, Context, Positive),
    negation(Positive, Formula).
eliminate(sort(Term, ordered), Context, Formula) :-
    !,
    Context = context(_, Domain),
    findall(compare(=, Term, const(Name)), domain_dimension(Domain, Name, ordered), Cases),
    joined(or, Cases, Formula).
eliminate(sort(_, _), _, truth(true)).
eliminate(compare(Operator, A, B), Context, compare(Operator, Left, Right)) :-
    eliminate_term(A, Context, Left),
    eliminate_term(B, Context, Right).

eliminate_in(Context, Formula0, Formula) :-
    eliminate(Formula0, Context, Formula).

%   conjuncts(+Formula, -Variables, ?Tail)// lists the conjuncts, pulling out their existentials.

conjuncts(exists(Own, Body), Variables, Tail) -->
    !,
    { append(Own, Rest, Variables) },
    conjuncts(Body, Rest, Tail).
conjuncts(any([Only]), Variables, Tail) --> !, conjuncts(Only, Variables, Tail).
conjuncts(all([]), Tail, Tail) --> !.
conjuncts(all([First|Rest]), Variables, Tail) -->
    !,
    conjuncts(First, Variables, Middle),
    conjuncts(all(Rest), Middle, Tail).
conjuncts(sort(_, Sort), Tail, Tail) --> { Sort \== ordered }, !.
conjuncts(Formula, Tail, Tail) --> [Formula].

%   block(+Variables, +Conjuncts, +Context, -Formula): some Variables satisfy all the Conjuncts.

block(Variables0, Conjuncts0, Context, Formula) :-
    solve(Variables0, Conjuncts0, Context, Variables, Conjuncts),
    (   member(Variable, Variables),
        variable_sort(Variable, Context, value),
        select(any(Branches), Conjuncts, Others),
        mentions(Variable, Branches)
    ->  split(Variable, Branches, Others, Variables, Context, Formula)
    ;   reverse(Variables, Inward),
        foldl(enclose(Context), Inward, Conjuncts, Enclosed),
        maplist(finish(Context), Enclosed, Formulas),
        joined(and, Formulas, Formula)
    ).

% A value that only a disjunction defines: each branch takes a copy of the conjuncts that use it.
split(Variable, Branches, Others, Variables, Context, Formula) :-
    partition(mentions(Variable), Others, Users, Rest),
    partition(confined(Rest), Variables, Inner, Outer),
    findall(exists(Inner, all([Branch|Users])), member(Branch, Branches), Cases),
    block(Outer, [any(Cases)|Rest], Context, Formula).

confined(Rest, Variable) :-
    \+ mentions(Variable, Rest).

% Replaces each variable that a conjunct equates with a term.
solve(Variables0, Conjuncts0, Context, Variables, Conjuncts) :-
    select(compare(=, A, B), Conjuncts0, Others),
    member(Variable-Term, [B-A, A-B]),
    selectchk(Variable, Variables0, Variables1),
    \+ mentions(Variable, Term),
    replaceable(Variable, Term, Context),
    !,
    mapsubterms(replace(Variable, Term), Others, Conjuncts1),
    solve(Variables1, Conjuncts1, Context, Variables, Conjuncts).
solve(Variables, Conjuncts, _, Variables, Conjuncts).

replaceable(Variable, Term, Context) :-
    variable_sort(Variable, Context, Sort),
    (   Sort == value
    ->  true
    ;   Term = v(_),
        variable_sort(Term, Context, Sort)
    ).

replace(Variable, Term, Variable, Term).

% Puts a quantifier around just the conjuncts that use its variable.
enclose(Context, Variable, Conjuncts0, Conjuncts) :-
    (   append(Before, [First|After0], Conjuncts0), mentions(Variable, First)
    ->  partition(mentions(Variable), After0, Users0, After),
        binder(Context, Variable, Binder, [First|Users0], Users),
        append(Before, [some(Binder, Users)|After], Conjuncts)
    ;   Conjuncts = Conjuncts0
    ).

binder(Context, Variable, Variable-Sort, Conjuncts0, Conjuncts) :-
    (   selectchk(sort(Variable, ordered), Conjuncts0, Conjuncts)
    ->  Sort = ordered
    ;   variable_sort(Variable, Context, Sort),
        Conjuncts = Conjuncts0
    ).

finish(Context, some(Binder, Conjuncts), Formula) :-
    !,
    (   Conjuncts = [any(Branches)], Binder = Variable-Sort, Sort \== ordered
    ->  findall(exists([Variable], Branch), member(Branch, Branches), Cases),
        eliminate(any(Cases), Context, Formula)
    ;   maplist(finish(Context), Conjuncts, Formulas),
        joined(and, Formulas, Body),
        Formula = quantify(exists, Binder, Body)
    ).
finish(Context, Conjunct, Formula) :-
    eliminate(Conjunct, Context, Formula).

% A count is of the bindings of the goal's own variables, and not of those inside its helpers. A
% variable that the others determine adds nothing to it.
eliminate_term(count(exists(Own, Goal)), Context, count(Binders, Formula)) :-
    !,
    phrase(conjuncts(Goal, Inner0, []), Conjuncts0),
    solve(Inner0, Conjuncts0, Context, Inner, Conjuncts1),
    partition(mentions_any(Inner), Conjuncts1, Hidden0, Open0),
    solve(Own, [hidden(Hidden0)|Open0], Context, Counted, [hidden(Hidden)|Open]),
    forall(member(Variable, Counted), must_be_countable(Variable, Goal, Context)),
    foldl(binder(Context), Counted, Binders, Open, Tests),
    append(Tests, Hidden, Conjuncts),
    block(Inner, Conjuncts, Context, Formula).
eliminate_term(Term, _, Term).

mentions_any(Variables, Term) :-
    member(Variable, Variables),
    mentions(Variable, Term),
    !.

must_be_countable(Variable, Goal, Context) :-
    (   \+ variable_sort(Variable, Context, value), always_bound(Variable, Goal)
    ->  true
    ;   input_error("aggregate_all/3 counts objects and dimensions, and each branch of its goal \c
                     must bind the same ones", [])
    ).

always_bound(Variable, exists(_, Body)) :- always_bound(Variable, Body).
always_bound(Variable, all(Parts)) :- member(Part, Parts), always_bound(Variable, Part), !.
always_bound(Variable, any(Parts)) :-
    forall(( member(Part, Parts), Part \== any([]) ), always_bound(Variable, Part)).
always_bound(Variable, sort(Variable, _)).

variable_sort(Variable, context(Sorts, _), Sort) :-
    ( memberchk(Variable-Known, Sorts) -> Sort = Known ; Sort = value ).

mentions(Variable, Term) :-
    contains_term(Variable, Term).

% "No case fails" reads better as "every case holds".
negation(not(Formula), Formula) :- !.
negation(quantify(exists, Binder, Body), quantify(forall, Binder, Formula)) :-
    failing(Body, Formula),
    !.
negation(Formula, not(Formula)).

failing(not(Formula), Formula).
failing(join(and, Condition, Rest), join(implies, Condition, Formula)) :-
    failing(Rest, Formula).
failing(quantify(Quantifier, Binder, Body), quantify(Dual, Binder, Formula)) :-
    (   Quantifier == exists
    ->  Dual = forall,
        failing(Body, Formula)
    ;   Dual = exists,
        Body = join(implies, Condition, Goal),
        negation(Goal, Opposite),
        Formula = join(and, Condition, Opposite)
    ).


                 /*******************************
                 *           NUMBERING          *
                 *******************************/

numbered(v(Id), Scope, Variable) :-
    !,
    memberchk(v(Id)-Variable, Scope).
numbered(quantify(Quantifier, Binder, Body0), Scope0, quantify(Quantifier, Variable, Body)) :-
    !,
    include(used_in(Body0), Scope0, Scope1),
    number_binder(Binder, Variable, Scope1, Scope),
    numbered(Body0, Scope, Body).
numbered(count(Binders, Body0), Scope0, count(Variables, Body)) :-
    !,
    foldl(number_binder, Binders, Variables, Scope0, Scope),
    numbered(Body0, Scope, Body).
numbered(Term0, Scope, Term) :-
    Term0 =.. [Functor|Arguments0],
    maplist(numbered_in(Scope), Arguments0, Arguments),
    Term =.. [Functor|Arguments].

numbered_in(Scope, Term0, Term) :-
    numbered(Term0, Scope, Term).

used_in(Body, Name-_) :-
    mentions(Name, Body).

number_binder(Name-Sort, Variable, Scope, [Name-Variable|Scope]) :-
    pairs_values(Scope, Taken),
    fresh_variable(Taken, Sort, Variable).
