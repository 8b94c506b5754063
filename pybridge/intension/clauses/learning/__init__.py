"""Whole theories of labelled examples: flat, recursive, or with invented predicates."""
