"""The search for theories of positive facts.

Laws are proposed from the facts up (`bottom_up`, `classes`) and refined from the top down
(`top_down`). `selection` picks sets of them by estimate, `fitting` and `abduction` give each set
its core facts and exact score, and `proof` searches small problems exhaustively.
"""

from intension.theories.unlabelled.rounds import search

__all__ = ["search"]
