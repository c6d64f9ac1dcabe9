"""The trackers of Augustin (2020), chapter 6."""
