% First-order concepts: connectives, quantifiers with compound bodies, nesting and "exactly one".
%
% A rule's prior is decay^symbols times the weights of its productions, so at the default decay
% halving a weight costs as much as one more symbol. Copy this file to change the language.
%
% property(X, Depth) says something of the object X, and relation(X, Y, Depth) of X and Y.
% Depth is how many more quantifiers may nest inside.

start(property(X, 2), X).
prior(length).

% Properties: an object's own features

production(everything, property(_, 2), true, [weight(0.125)]).
production(nothing, property(_, 2), false, [weight(0.125)]).

production(feature, property(X, _), value(X, D) = V, [symbols(4)]) :-
    value(D, V),
    \+ ordered(D).
production(extreme, property(X, _), value(X, D) = V, [symbols(4)]) :-
    ordered(D),
    value(D, V),
    \+ inner(D, V).
production(middle, property(X, _), value(X, D) = V, [symbols(4), weight(0.5)]) :-
    inner(D, V).
production(threshold, property(X, _), compare(Op, value(X, D), V), [symbols(4), weight(0.25)]) :-
    inner(D, V),
    member(Op, [<, >]).

% Properties: connectives

production(not, property(X, N), not(property(X, N)), [weight(0.5)]).
production(and, property(X, N), and(property(X, N), property(X, N)), [weight(0.5)]).
production(or, property(X, N), or(property(X, N), property(X, N)), [weight(0.5)]).
production(implies, property(X, N), implies(property(X, N), property(X, N)), [weight(0.25)]).
production(xor, property(X, N), xor(property(X, N), property(X, N)), [weight(0.125)]).
production(iff, property(X, N), iff(property(X, N), property(X, N)), [weight(0.125)]).

% Properties: quantifiers over the other objects of the world

production(some_other, property(X, N), exists(other(Y, X), relation(X, Y, M)), [symbols(3)]) :-
    deeper(N, M).
production(every_other, property(X, N), forall(other(Y, X), relation(X, Y, M)), [symbols(3)]) :-
    deeper(N, M).
production(one_other, property(X, N), count(other(Y, X), relation(X, Y, M)) = 1,
           [symbols(3), weight(0.25)]) :-
    deeper(N, M).

% Properties: quantifiers over all objects, X included

production(some, property(X, N), exists(object(Y), relation(X, Y, M)), [symbols(2), weight(0.5)]) :-
    deeper(N, M).
production(every, property(X, N), forall(object(Y), relation(X, Y, M)),
           [symbols(2), weight(0.5)]) :-
    deeper(N, M).
production(one, property(X, N), count(object(Y), relation(X, Y, M)) = 1,
           [symbols(2), weight(0.125)]) :-
    deeper(N, M).

% Relations: comparisons

production(same, relation(X, Y, _), value(Y, D) = value(X, D), [symbols(4)]) :-
    dimension(D),
    \+ ordered(D).
production(level, relation(X, Y, _), value(Y, D) = value(X, D), [symbols(4)]) :-
    ordered(D).
production(below, relation(X, Y, _), value(Y, D) < value(X, D), [symbols(4)]) :-
    ordered(D).
production(above, relation(X, Y, _), value(Y, D) > value(X, D), [symbols(4)]) :-
    ordered(D).
production(at_most, relation(X, Y, _), value(Y, D) =< value(X, D), [symbols(4)]) :-
    ordered(D).
production(at_least, relation(X, Y, _), value(Y, D) >= value(X, D), [symbols(4)]) :-
    ordered(D).
production(identical, relation(X, Y, _), forall(dimension(Q), value(Y, Q) = value(X, Q)),
           [symbols(6)]).
production(overlapping, relation(X, Y, _), exists(dimension(Q), value(Y, Q) = value(X, Q)),
           [symbols(6)]).

% Relations: compound and nested bodies

production(describe, relation(_, Y, N), property(Y, N), [symbols(0), weight(0.5)]).
production(body_not, relation(X, Y, N), not(relation(X, Y, N)), [weight(0.5)]).
production(body_and, relation(X, Y, N), and(relation(X, Y, N), relation(X, Y, N)), [weight(0.5)]).
production(body_or, relation(X, Y, N), or(relation(X, Y, N), relation(X, Y, N)), [weight(0.25)]).
production(body_implies, relation(X, Y, N), implies(relation(X, Y, N), relation(X, Y, N)),
           [weight(0.5)]).
production(some_third, relation(X, Y, N), exists(other(Z, [X, Y]), relation(A, Z, M)),
           [symbols(4), weight(0.25)]) :-
    deeper(N, M),
    member(A, [X, Y]).

deeper(Depth, Inside) :-
    Depth > 0,
    Inside is Depth - 1.

% A value of an ordered dimension that is neither its lowest nor its highest.
inner(D, V) :-
    ordered(D),
    values(D, [_|Higher]),
    append(_, [V, _|_], Higher).
