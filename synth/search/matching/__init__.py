"""Tricks as matchings of hands into shown sets, on the engines."""
