"""The proofs about a card game that hold at any deck size."""
