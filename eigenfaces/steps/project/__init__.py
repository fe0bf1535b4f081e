"""Step 4: features to a short unit vector, by PCA and one linear map."""
