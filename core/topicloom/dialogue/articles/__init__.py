"""The default tracker's articles."""
