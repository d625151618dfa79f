"""Checks of what no file holds: code that plays, prices, and a second count."""
