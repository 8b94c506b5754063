"""One theory in clingo: compiling it, then finding, checking or listing its worlds."""
