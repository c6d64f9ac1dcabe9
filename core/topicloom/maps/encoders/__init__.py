"""Three ways to give each sentence a vector."""
