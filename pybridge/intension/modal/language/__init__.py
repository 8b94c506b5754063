"""What laws and statements mean: goals as formulas, their variables' ranges, and small models."""
