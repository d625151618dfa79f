"""Accelerators. Each confirms a table, or returns suspect rows for the core to replay."""
