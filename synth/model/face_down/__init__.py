"""The tables of face-down tricks."""
