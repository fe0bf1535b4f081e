"""Step 6: how often a stranger would score as high, and so whether a face is named."""
