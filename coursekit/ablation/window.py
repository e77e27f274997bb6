"""The part of a long text that a model reads."""

from coursekit.text.tokens import TOKEN

END_SHARE = 0.25  # of the window, taken from the end of the text


def window(text: str, tokens: int) -> str:
    """The start and the end of a text, as they were written, with this many tokens in all.

    This comes before any treatment. If it came after, removing words would also show the model more of the text.
    """
    if len(text) <= tokens:
        return text
    starts = [token.start() for token in TOKEN.finditer(text.replace("’", "'"))]
    if len(starts) <= tokens:
        return text
    from_the_end = round(END_SHARE * tokens)
    opening = text[: starts[tokens - from_the_end]]
    ending = text[starts[-from_the_end] :]
    return f"{opening.rstrip()} {ending}"
