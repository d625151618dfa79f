"""The kinds of strategy that only a trick has."""
