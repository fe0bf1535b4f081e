"""Every solver finds a line in noisy points, and one component removes the noise across it.

Writes noisy_line.png in the current folder.
"""

import numpy as np
from matplotlib.figure import Figure

from eigenfaces import PCA

rng = np.random.default_rng(0)
x = rng.uniform(0, 100, 500)
clean = np.column_stack([x, 0.75 * x + 3])
noisy = clean + rng.normal(0, 4, clean.shape)

print("The true line: y = 0.75x + 3")
for solver in ("auto", "eigh", "svd", "randomized", "gradient"):
    pca = PCA(1, solver=solver).fit(noisy)
    run, rise = pca.components_[0]
    slope = rise / run
    print(f"{solver:>13}: y = {slope:.2f}x + {pca.mean_[1] - slope * pca.mean_[0]:.1f}")

restored = pca.inverse_transform(pca.transform(noisy))
across = np.array([-0.6, 0.8])  # the unit vector at right angles to the true line
before, after = (np.sqrt(np.mean(((p - clean) @ across) ** 2)) for p in (noisy, restored))
print(f"Distance from the true line: {before:.2f} before, {after:.2f} after")

figure = Figure(figsize=(7, 5.5), layout="constrained")
plot = figure.subplots()
plot.plot(*np.stack([noisy.T, restored.T], axis=1), color="0.8", linewidth=0.7, zorder=0)
plot.scatter(*noisy.T, s=12, label="noisy points")
plot.scatter(*restored.T, s=8, label="rebuilt from one component")
axis = pca.components_[0] * np.sqrt(pca.explained_variance_[0])
plot.arrow(*pca.mean_, *axis, width=0.5, color="black", label="first axis, one standard deviation")
plot.set(aspect="equal", xlabel="x", ylabel="y", title="Points round y = 0.75x + 3")
plot.legend()
figure.savefig("noisy_line.png")
print("Wrote noisy_line.png")
