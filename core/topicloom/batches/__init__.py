"""Handing work to other people, and taking their answers back."""
