"""The panels in which people work through rounds: Proportions and Studies."""
