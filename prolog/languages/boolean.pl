% Boolean concepts: an object's own features, under any connectives. Its world plays no part.
%
% A rule's prior is decay^symbols times the weights of its productions, so at the default decay
% halving a weight costs as much as one more symbol. Copy this file to change the language.

start(rule(X), X).
prior(length).

production(everything, rule(_), true, [weight(0.125)]).
production(nothing, rule(_), false, [weight(0.125)]).

production(feature, rule(X), value(X, D) = V, [symbols(4)]) :-
    value(D, V).
production(threshold, rule(X), compare(Op, value(X, D), V), [symbols(4), weight(0.25)]) :-
    ordered(D),
    value(D, V),
    member(Op, [<, >]).

production(not, rule(X), not(rule(X)), [weight(0.5)]).
production(and, rule(X), and(rule(X), rule(X)), [weight(0.5)]).
production(or, rule(X), or(rule(X), rule(X)), [weight(0.5)]).
production(implies, rule(X), implies(rule(X), rule(X)), [weight(0.25)]).
production(xor, rule(X), xor(rule(X), rule(X)), [weight(0.125)]).
production(iff, rule(X), iff(rule(X), rule(X)), [weight(0.125)]).
