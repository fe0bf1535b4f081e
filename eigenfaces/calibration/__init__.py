"""From cosines to scores, and from scores to the share of strangers who would reach them."""
