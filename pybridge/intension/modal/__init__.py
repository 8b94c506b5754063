"""Possibility and necessity: clingo finds a world or shows there is none, and Prolog checks it."""
