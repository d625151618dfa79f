"""Face-down tricks: SAT for the small ones, layers and annealing for the large."""
