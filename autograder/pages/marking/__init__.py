"""The pages of `autograder mark`."""
