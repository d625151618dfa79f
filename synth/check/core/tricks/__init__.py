"""The rules of a trick, restated, and the proofs that need no table."""
