"""The interactive Prolog toplevel, over the same functions that the commands call."""
