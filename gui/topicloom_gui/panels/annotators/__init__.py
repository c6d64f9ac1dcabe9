"""Who answered what, how well they agree, and what they dispute."""
