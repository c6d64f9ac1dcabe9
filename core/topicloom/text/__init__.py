"""Words, sentences and encoders."""
