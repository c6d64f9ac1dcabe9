"""Readers and writers, a file per format; `operations` joins them to a project."""
