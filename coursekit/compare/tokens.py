"""The tokeniser that answer files import from here. It is defined in coursekit/text/tokens.py."""

from coursekit.text.tokens import tokenize

__all__ = ["tokenize"]
