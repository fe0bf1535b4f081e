"""Step 1: where the faces of a photo are, and which is its subject."""
