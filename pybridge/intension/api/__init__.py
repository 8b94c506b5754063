"""One typed function for each command, from files or data in memory to a result."""
