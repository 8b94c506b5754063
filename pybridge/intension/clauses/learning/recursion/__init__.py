"""The search for recursive programs."""
