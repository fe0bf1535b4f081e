import numpy as np


def with_spectrum(n, d, variances, seed=0):
    """(n, d) rows with mean 0 and exactly these principal variances, and their (k, d) axes."""
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=(n, len(variances)))
    weights = np.linalg.qr(weights - weights.mean(axis=0))[0]
    axes = np.linalg.qr(rng.normal(size=(d, len(variances))))[0].T
    return weights * np.sqrt(np.asarray(variances) * (n - 1)) @ axes, axes


def exact_variances(rows):
    rows = np.asarray(rows, dtype=np.float64)
    return np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False) ** 2 / (len(rows) - 1)


def assert_orthonormal(components):
    overlaps = components.astype(np.float64) @ components.T
    atol = 100 * np.finfo(components.dtype).eps
    np.testing.assert_allclose(overlaps, np.eye(len(components)), atol=atol)
