"""Tables and figures, made from run records alone. Nothing here imports torch."""
