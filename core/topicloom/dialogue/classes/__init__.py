"""The default tracker's classes."""
