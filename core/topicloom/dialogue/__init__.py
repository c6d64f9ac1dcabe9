"""Following a dialogue: a class and an article for each turn, from what was said so far."""
