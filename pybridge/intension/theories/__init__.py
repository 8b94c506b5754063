"""Learning relational theories: the problem, the one scorer, the searches and the posterior."""
