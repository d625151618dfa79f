"""The library's functions: each picks a method, has it checked, and builds the result from the claim."""
