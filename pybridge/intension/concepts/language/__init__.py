"""Rules as people write and read them: grammars, clauses, logic and English."""
