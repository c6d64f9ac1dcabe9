"""The codebook in a project."""
