"""Finding, reading, cleaning and splitting text."""
