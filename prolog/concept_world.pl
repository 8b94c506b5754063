:- module(intension_concept_world, [labels/5]).

/** <module> Running a core formula on one world

This is the plain statement of what a formula means; the bit evaluator must agree with it. An
object is its position in the world, so identical objects stay apart.
*/

:- use_module(concept_core, [sort_member/3]).
:- use_module(terms, [decode_term/2]).

%!  labels(+Rule, +Domain, +Connectives, +Objects, -Labels:list) is det.
%
%   Labels has 1 for each of Objects that is an instance under Rule, and 0 for the others. An
%   object is a list of Dimension-Value, and Connectives is a list of Name-TruthTable.

labels(RuleData, DomainData, Connectives, Objects, Labels) :-
    decode_term(RuleData, Rule),
    decode_term(DomainData, Domain),
    World = world(Domain, Connectives, Objects),
    findall(Label,
            ( bind(var(0, object), World, [], Bindings),
              bit(Rule, World, Bindings, Label)
            ),
            Labels).

bit(Formula, World, Bindings, Bit) :-
    ( holds(Formula, World, Bindings) -> Bit = 1 ; Bit = 0 ).

holds(truth(true), _, _).
holds(not(Formula), World, Bindings) :-
    \+ holds(Formula, World, Bindings).
holds(join(Connective, Left, Right), World, Bindings) :-
    World = world(_, Connectives, _),
    memberchk(Connective-Table, Connectives),
    bit(Left, World, Bindings, High),
    bit(Right, World, Bindings, Low),
    Row is 2 * High + Low,
    nth0(Row, Table, 1).
holds(quantify(exists, Variable, Body), World, Bindings) :-
    once(( bind(Variable, World, Bindings, Inner), holds(Body, World, Inner) )).
holds(quantify(forall, Variable, Body), World, Bindings) :-
    forall(bind(Variable, World, Bindings, Inner), holds(Body, World, Inner)).
holds(compare(Operator, Left, Right), World, Bindings) :-
    evaluate(Left, World, Bindings, A),
    evaluate(Right, World, Bindings, B),
    (   member(value(_, Term), [Left, Right])
    ->  evaluate(Term, World, Bindings, Dimension)
    ;   true
    ),
    World = world(Domain, _, _),
    compares(Operator, A, B, Dimension, Domain).

bind(var(Index, object), world(_, _, Objects), Bindings, [var(Index, object)-Position|Bindings]) :-
    !,
    nth0(Position, Objects, _).
bind(var(Index, Sort), world(Domain, _, _), Bindings, [var(Index, Sort)-Constant|Bindings]) :-
    sort_member(Sort, Domain, Constant).

bind_all([], _, Bindings, Bindings).
bind_all([Variable|Variables], World, Bindings0, Bindings) :-
    bind(Variable, World, Bindings0, Bindings1),
    bind_all(Variables, World, Bindings1, Bindings).

evaluate(const(Constant), _, _, Constant).
evaluate(var(Index, Sort), _, Bindings, Constant) :-
    memberchk(var(Index, Sort)-Constant, Bindings).
evaluate(value(Variable, Term), World, Bindings, Value) :-
    evaluate(Variable, World, Bindings, Position),
    evaluate(Term, World, Bindings, Dimension),
    World = world(_, _, Objects),
    nth0(Position, Objects, Object),
    memberchk(Dimension-Value, Object).
evaluate(count(Variables, Body), World, Bindings, Count) :-
    aggregate_all(count,
                  ( bind_all(Variables, World, Bindings, Inner), holds(Body, World, Inner) ),
                  Count).

% Numbers compare by size, and names by their place in an ordered dimension.
compares(=, A, B, _, _) :-
    !,
    A == B.
compares(\=, A, B, _, _) :-
    !,
    A \== B.
compares(Operator, A, B, _, _) :-
    number(A), number(B),
    !,
    call(Operator, A, B).
compares(Operator, A, B, Dimension, Domain) :-
    member(dimension(Dimension, ordered, Values), Domain),
    nth0(RankA, Values, A),
    nth0(RankB, Values, B),
    !,
    call(Operator, RankA, RankB).
