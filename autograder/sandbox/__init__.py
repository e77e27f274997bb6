"""Running student code in a worker: a process of its own, limited and confined."""
