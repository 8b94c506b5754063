"""Weighted rules that predict the missing facts of a knowledge graph."""
