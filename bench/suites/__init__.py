"""Each module is a suite: a docstring, and run(folder), which yields a Figure for each measurement."""
