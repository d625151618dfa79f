"""From whatever a user offers as a strategy or as evidence, to what the commands work on."""
