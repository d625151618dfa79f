"""The definition of a card game by its templates. It needs only the standard library."""
