"""Terms and clauses, their one reader and printer, and the doors to Prolog and clingo."""
