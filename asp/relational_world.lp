% A relational world: a choice of facts for the predicates that vary. The laws add the rest.
% Input: candidate(Predicate, Arguments) for each fact that the world's objects could have.

#defined candidate/2.

{ fact(Predicate, Arguments) } :- candidate(Predicate, Arguments).

% The only level: among worlds of one size, the fewest facts.
#minimize { 1, Predicate, Arguments : fact(Predicate, Arguments) }.

#show fact/2.
