"""An instructor's own `@weight` tests, for `grade` and Gradescope alike.

The tests run in a process of their own, and the student's modules are stand-ins whose calls go to a confined worker.
So a submission can neither read a test nor patch an assertion.
"""
