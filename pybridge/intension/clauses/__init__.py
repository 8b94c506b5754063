"""Searching for clauses that tell positive examples from negative ones, and choosing among them."""
