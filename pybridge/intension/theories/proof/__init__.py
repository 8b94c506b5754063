"""Exhaustive search of small problems with clingo, which proves a theory best within bounds."""

from intension.theories.proof.ladder import prove

__all__ = ["prove"]
