"""What a results directory stores between runs."""
