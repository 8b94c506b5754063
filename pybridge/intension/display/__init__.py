"""Showing results: as terminal text, as HTML, and as drawings."""
