"""The parts of the clause search: its tree, open clauses, pool, and choice from the pool."""
