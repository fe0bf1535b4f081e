"""Step 3: a crop's features, cell by cell."""
