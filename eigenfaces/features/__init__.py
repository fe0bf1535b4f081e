"""From an aligned crop to a vector: descriptors, their projection, and the pixel face space."""
