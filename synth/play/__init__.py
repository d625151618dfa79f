"""The commands that take a strategy: load, verify, convert, encode, decode."""
