"""Matchings under pins, forbidden rows, `--near` and `--balanced`."""
