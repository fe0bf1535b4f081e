"""MNIST by five nearest neighbours: 100 components are quicker than 784 pixels, and better.

Run 'eigenfaces fetch mnist' first, or name a folder that has the four files.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from eigenfaces import PCA, EigenfacesError
from eigenfaces.datasets.mnist import load_mnist

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?", type=Path)
try:
    mnist = load_mnist(parser.parse_args().folder)
except EigenfacesError as error:
    raise SystemExit(error) from None

train = mnist.train_images.reshape(-1, 784).astype(np.float32)
test = mnist.test_images.reshape(-1, 784).astype(np.float32)

for name, classifier in {
    "784 pixels": KNeighborsClassifier(5),
    "100 components": make_pipeline(PCA(100), KNeighborsClassifier(5)),
}.items():
    start = time.perf_counter()
    accuracy = classifier.fit(train, mnist.train_labels).score(test, mnist.test_labels)
    print(f"{name}: {accuracy:.1%} in {time.perf_counter() - start:.1f} s")
