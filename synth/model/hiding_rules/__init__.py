"""Hiding rules: strategies that say what to hide, and need no table."""
