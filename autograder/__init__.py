"""The `autograder` command. docs/maintainers.md follows a submission through these folders."""

__version__ = "0.8.0"
