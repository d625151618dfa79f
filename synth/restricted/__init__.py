"""Strategies under restrictions (pins, symmetry, nearness, balance), and counts and samples of them."""
