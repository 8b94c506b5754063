% An object is a duplicate if another is like it in every respect.
% No dimension is declared, so there are three (size, color and ball) with the values 1 to 4.

duplicate(X) :- other(X,Y), forall(dimension(D), (value(X,D,V), value(Y,D,V))).
