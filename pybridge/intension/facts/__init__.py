"""Facts as tables of integers, and the joins that evaluate clause bodies over them."""
