"""The commands that compare, sweep and report."""
