"""What a part is written with: tasks, steps, hidden tests and cases."""
