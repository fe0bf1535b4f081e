"""scikit-learn's 8×8 digits: fewer than half of the dimensions classify almost as well as all.

Writes digits.png in the current folder.
"""

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from eigenfaces import PCA

images, labels = load_digits(return_X_y=True)
train, test, train_labels, test_labels = train_test_split(images, labels, random_state=666)

pca = PCA(0.95)
raw = KNeighborsClassifier(5).fit(train, train_labels)
reduced = make_pipeline(pca, KNeighborsClassifier(5)).fit(train, train_labels)
print(f"64 pixels: {raw.score(test, test_labels):.2%}")
print(f"{pca.n_components_} components: {reduced.score(test, test_labels):.2%}")

figure = Figure(figsize=(10, 7), layout="constrained")
plots = figure.subplot_mosaic([["curve", "map"], ["noise", "noise"]], height_ratios=[3, 2])

plots["curve"].plot(range(1, 65), PCA().fit(train).explained_variance_ratio_.cumsum())
plots["curve"].axhline(0.95, color="0.5", linestyle=":")
plots["curve"].axvline(pca.n_components_, color="0.5", linestyle=":")
plots["curve"].set(xlabel="components", ylabel="share of the variance", title="Variance kept")

dots = plots["map"].scatter(*pca.transform(train)[:, :2].T, c=train_labels, cmap="tab10", s=6)
plots["map"].legend(*dots.legend_elements(), loc="center left", bbox_to_anchor=(1, 0.5))
plots["map"].set(xlabel="component 1", ylabel="component 2", title="The digits in two dimensions")

# Noise spreads evenly over all 64 axes and digits do not, so dropping axes drops mostly noise.
noisy = test + np.random.default_rng(0).normal(0, 4, test.shape)
few = PCA(15).fit(train)
cleaned = few.inverse_transform(few.transform(noisy))
before, after = (np.sqrt(np.mean((rows - test) ** 2)) for rows in (noisy, cleaned))
print(f"Pixel error: {before:.1f} noisy, {after:.1f} cleaned")

shown = (test[:12], noisy[:12], cleaned[:12])
sheet = np.block([[np.pad(row.reshape(8, 8), 1) for row in rows] for rows in shown])
plots["noise"].imshow(sheet, cmap="binary", vmin=0, vmax=16)
plots["noise"].set(xticks=[], title="Noise removed by keeping 15 components")
plots["noise"].set_yticks([4.5, 14.5, 24.5], ["original", "noisy", "cleaned"])
figure.savefig("digits.png")
print("Wrote digits.png")
