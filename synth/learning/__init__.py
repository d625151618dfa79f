"""Strategies that a person can learn: hiding rules, their cribs, practice, and identifying a convention."""
