"""Step 2: a face's five points, and the crop in which they have fixed places."""
