"""Finding the line of a slip: a fault that one small edit of the student's own code would mend."""
