"""The known constructions, and the names of cards. Nothing here imports synth."""
