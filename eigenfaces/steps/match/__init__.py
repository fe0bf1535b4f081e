"""Step 5: how alike two vectors are, as a score."""
