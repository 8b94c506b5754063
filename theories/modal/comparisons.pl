% "Taller" and "heavier" as rules about objects that have a height and a weight.

dimension(height, ordered, [short, medium, tall]).
dimension(weight, ordered, [1, 2, 3, 4]).

taller(X,Y) :- value(X,height,V), value(Y,height,W), V > W.
heavier(X,Y) :- value(X,weight,V), value(Y,weight,W), V > W.
tallest(X) :- object(X), forall(other(X,Y), taller(X,Y)).
