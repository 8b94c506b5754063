"""Concepts as rules over worlds of objects: their language, their counts and their posterior."""
