"""The search for hiding rules."""
