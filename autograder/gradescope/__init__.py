"""What runs on Gradescope, for one submission."""
