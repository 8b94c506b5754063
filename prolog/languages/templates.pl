% The templates of Kemp, Han and Jern, "Concept learning and modal reasoning" (Table 1).
%
% This is the default language of `learn concept`. To change it, edit a copy and pass that as
% `--language FILE.pl`. docs/concepts.md describes the format.

start(instance(X), X).

% A rule is a conjunction of up to three instances, and each "and" is one more symbol.
conjuncts(3).

% A rule's prior is proportional to decay^symbols, times the weights of its productions.
prior(length).

% D(x) op v
production(feature, instance(X), compare(Op, value(X, D), V), [symbols(4), weight(1)]) :-
    supports(D, Op),
    value(D, V).

% For some, or every, other object y: D(y) op D(x)
production(one_dimension, instance(X), Formula, [symbols(11), weight(1)]) :-
    supports(D, Op),
    quantified(_, other(Y, X), compare(Op, value(Y, D), value(X, D)), Formula).

% For some, or every, other object y, and some, or every, dimension Q: Q(y) op Q(x)
production(object_then_dimension, instance(X), Formula, [symbols(13), weight(1)]) :-
    dimensions_for(Op, Q, Dimensions),
    quantified(_, other(Y, X), Inner, Formula),
    quantified(_, Dimensions, compare(Op, value(Y, Q), value(X, Q)), Inner).

% The same with Q outermost. The order matters only where the two quantifiers differ.
production(dimension_then_object, instance(X), Formula, [symbols(13), weight(1)]) :-
    dimensions_for(Op, Q, Dimensions),
    member(First-Second, [exists-forall, forall-exists]),
    quantified(First, Dimensions, Inner, Formula),
    quantified(Second, other(Y, X), compare(Op, value(Y, Q), value(X, Q)), Inner).

quantified(exists, Range, Body, exists(Range, Body)).
quantified(forall, Range, Body, forall(Range, Body)).

% Any values can be equal or unequal, but only ordered ones can be less or greater.
supports(D, Op) :- member(Op, [=, \=]), dimension(D).
supports(D, Op) :- member(Op, [<, >]), ordered(D).

dimensions_for(Op, Q, dimension(Q)) :- member(Op, [=, \=]).
dimensions_for(Op, Q, ordered(Q)) :- member(Op, [<, >]), \+ \+ ordered(_).
