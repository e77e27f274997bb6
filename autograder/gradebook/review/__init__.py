"""The checks that raise open questions and notices."""
