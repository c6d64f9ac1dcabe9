"""A codebook, and coding texts with it."""
