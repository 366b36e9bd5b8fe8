"""Tagging, parsing, short texts and analogies, in Nepali and in other languages."""
