% Kinship laws, for `intension ask` and `intension worlds`.

% A possible family is a choice of these facts. The laws add the rest.
varies(parent/2).
varies(female/1).

mother(X,Y) :- parent(X,Y), female(X).
father(X,Y) :- parent(X,Y), \+ female(X).
sibling(X,Y) :- parent(Z,X), parent(Z,Y), X \= Y.
grandparent(X,Z) :- parent(X,Y), parent(Y,Z).
grandmother(X,Z) :- grandparent(X,Z), female(X).
ancestor(X,Y) :- parent(X,Y).
ancestor(X,Z) :- parent(X,Y), ancestor(Y,Z).

% Nobody is their own ancestor, or has more than two parents.
impossible :- ancestor(X,X).
impossible :- parent(_,X), aggregate_all(count, parent(_,X), N), N > 2.
