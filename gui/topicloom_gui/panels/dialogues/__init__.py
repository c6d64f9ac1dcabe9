"""The Dialogues panel."""
