"""PCA of five points, step by step, with numbers small enough to check on paper."""

import numpy as np

from eigenfaces import PCA

points = np.array([[0, 0], [0, 2], [1, 2], [3, 3], [1, 3]])

centred = points - points.mean(axis=0)
scatter = centred.T @ centred
print("Mean:", points.mean(axis=0).tolist())
print("Scatter matrix:", scatter.tolist())

# The axes are the scatter matrix's eigenvectors. Its eigenvalues are n − 1 times the variances.
pca = PCA().fit(points)
eigenvalues = pca.explained_variance_ * (len(points) - 1)
projections = pca.transform(points)[:, 0]
print("Eigenvalues:", eigenvalues.round(9).tolist())
print("First axis times sqrt(2):", (pca.components_[0] * np.sqrt(2)).round(9).tolist())
print("Projections times sqrt(2):", (projections * np.sqrt(2)).round(9).tolist())
