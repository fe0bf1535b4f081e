"""Build a model from photos of named people."""
