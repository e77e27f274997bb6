"""Words: tokens, stop words, stems, lemmas and vocabularies. Several parts share this code."""
