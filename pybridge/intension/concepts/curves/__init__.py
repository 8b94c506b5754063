"""Learning curves, trial by trial, and fitting them to people's answers."""
