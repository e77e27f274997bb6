"""What staff judge and decide in `autograder mark`."""
