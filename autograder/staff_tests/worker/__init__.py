"""Runs in a worker, beside student code. The grader trusts nothing that it reports."""
