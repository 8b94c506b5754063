% A concept world: each object has one value on each dimension.
% Input: dimension/1, ordered/1, takes(Dimension, Value) and, if duplicates are ruled out, distinct.

#defined ordered/1.
#defined distinct/0.

{ value(Object, Dimension, Value) : takes(Dimension, Value) } = 1 :-
    object(Object),
    dimension(Dimension).

% Grounds to objects^2 x values rules, and only where it is asked for.
differs(Object, Other) :-
    distinct,
    value(Object, Dimension, Value),
    object(Other),
    Object < Other,
    not value(Other, Dimension, Value).
:- distinct, object(Object), object(Other), Object < Other, not differs(Object, Other).

#show value/3.
