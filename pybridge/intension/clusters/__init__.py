"""The Infinite Relational Model: kinds of entity, and the laws that hold between the kinds."""
