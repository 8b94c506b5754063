"""Languages too large to list: their short rules by enumeration, and longer ones by search."""
