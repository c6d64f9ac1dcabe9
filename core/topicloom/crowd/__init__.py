"""Judgments from several people: their consensus, their reliability, and studies."""
