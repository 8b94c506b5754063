% "Taller" and "heavier" as relations: each is a strict order, and neither bears on the other.

varies(taller/2).
varies(heavier/2).

taller(X,Z) :- taller(X,Y), taller(Y,Z).
heavier(X,Z) :- heavier(X,Y), heavier(Y,Z).

impossible :- taller(X,X).
impossible :- heavier(X,X).
