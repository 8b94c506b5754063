"""Going through possible worlds, to tell rules apart and to count the worlds that fit each."""
