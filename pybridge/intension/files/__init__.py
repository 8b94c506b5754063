"""Reading users' data, and reading and writing saved models."""
