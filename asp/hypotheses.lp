% One rule for each learned concept, chosen together with the world.
% Input: candidate(Concept, Rule); conjunct(Rule, Factor); factor(Factor, Object) where it is true.
% Rules share their factors, so what the solver learns about one rule serves for many others.

concept(Concept) :- candidate(Concept, _).

{ rule(Concept, Rule) : candidate(Concept, Rule) } = 1 :- concept(Concept).

needs(Concept, Factor) :- rule(Concept, Rule), conjunct(Rule, Factor).

lacks(Concept, Object) :- needs(Concept, Factor), object(Object), not factor(Factor, Object).

instance(Concept, Object) :- concept(Concept), object(Object), not lacks(Concept, Object).

#show rule/2.
