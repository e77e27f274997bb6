"""Part 2: the recurrent emotion classifier."""
