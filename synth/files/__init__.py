"""Reading and writing tables and certificates."""
