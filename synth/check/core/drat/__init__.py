"""Proofs from a SAT solver, in the format DRAT."""
