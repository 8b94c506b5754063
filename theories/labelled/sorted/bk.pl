head([Head|_], Head).
tail([_|Tail], Tail).
empty([]).
at_most(Low, High) :- Low =< High.
