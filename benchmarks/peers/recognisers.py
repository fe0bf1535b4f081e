"""Other face recognisers behind one interface. Runs in the environment of environment.yml.

    recogniser = RECOGNISERS["dlib"]()
    recogniser.enrol([("Ada", "ada-1.jpg"), ("Bob", "bob-1.jpg")])
    answer = recogniser.recognise("party.jpg")  # None if it finds no face

Each takes a photo's largest, most central face. ``box`` (left, top, right, bottom) says where the
face is in a data set that is already aligned: the classic methods do better on that than on a
detector's boxes, and dlib falls back on it. Libraries are imported only by the peer that uses them.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

CROP = (100, 100)


@dataclass(frozen=True)
class Answer:
    """``score`` is higher for more alike. ``named`` is the decision at the peer's default."""

    nearest: str
    score: float
    named: bool


class Recogniser:
    """A peer supplies ``describe``, ``fit`` and ``nearest``."""

    def __init__(self, box=None):
        self.box = box

    def enrol(self, photos):
        """Learn from (name, path) pairs, passing over photos with no face."""
        faces = [(name, face) for name, path in photos if (face := self.describe(path)) is not None]
        self.names, labels = np.unique([name for name, _ in faces], return_inverse=True)
        self.fit([face for _, face in faces], labels)

    def recognise(self, path):
        face = self.describe(path)
        if face is None:
            return None
        label, distance = self.nearest(face)
        return Answer(str(self.names[label]), -float(distance), bool(distance <= self.tolerance))


class HaarCrops(Recogniser):
    """Grey crops of one size, with equalised histograms, as OpenCV's tutorials prepare them."""

    tolerance = np.inf  # by default these name every face

    def __init__(self, box=None):
        import cv2

        super().__init__(box)
        self.cv2 = cv2
        self.haar = cv2.CascadeClassifier(
            cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml"
        )

    def describe(self, path):
        cv2 = self.cv2
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        box = self.box
        if box is None:
            found = self.haar.detectMultiScale(grey, 1.1, 3, minSize=(40, 40))
            box = subject([(x, y, x + w, y + h) for x, y, w, h in found], grey.shape)
        if box is None:
            return None
        left, top, right, bottom = box
        crop = cv2.resize(grey[top:bottom, left:right], CROP, interpolation=cv2.INTER_AREA)
        return cv2.equalizeHist(crop)


class OpenCV(HaarCrops):
    def __init__(self, method, box=None, **settings):
        super().__init__(box)
        self.model = getattr(self.cv2.face, method).create(**settings)

    def fit(self, faces, labels):
        self.model.train(faces, labels.astype(np.int32))

    def nearest(self, face):
        return self.model.predict(face)


class ScikitLearn(HaarCrops):
    """Whitened PCA, as in scikit-learn's eigenfaces example, then the nearest photo by cosine."""

    def fit(self, faces, labels):
        from sklearn.decomposition import PCA
        from sklearn.neighbors import NearestNeighbors

        rows = np.reshape(faces, (len(faces), -1)).astype(np.float32)
        self.labels = labels
        self.pca = PCA(n_components=0.9, whiten=True).fit(rows)
        self.photos = NearestNeighbors(n_neighbors=1, metric="cosine").fit(self.pca.transform(rows))

    def nearest(self, face):
        weights = self.pca.transform(face.reshape(1, -1).astype(np.float32))
        distances, rows = self.photos.kneighbors(weights)
        return self.labels[rows.item()], distances.item()


class Dlib(Recogniser):
    """``face_recognition`` with its defaults: HOG detector, ResNet, and the nearest photo."""

    tolerance = 0.6

    def __init__(self, box=None):
        import face_recognition

        super().__init__(box)
        self.api = face_recognition

    def describe(self, path):
        image = self.api.load_image_file(path)
        found = self.api.face_locations(image)
        boxes = [(left, top, right, bottom) for top, right, bottom, left in found]
        box = subject(boxes, image.shape) or self.box
        if box is None:
            return None
        left, top, right, bottom = box
        return self.api.face_encodings(image, [(top, right, bottom, left)])[0]

    def fit(self, faces, labels):
        self.faces, self.labels = np.array(faces), labels

    def nearest(self, face):
        distances = self.api.face_distance(self.faces, face)
        return self.labels[distances.argmin()], distances.min()


def subject(boxes, shape):
    """The box that eigenfaces would put first: the widest, marked down away from the centre."""

    def prominence(box):
        left, top, right, bottom = box
        offset = np.array([(left + right) / shape[1], (top + bottom) / shape[0]]) / 2 - 0.5
        return (right - left) * np.exp(-6 * offset @ offset)

    return max(boxes, key=prominence, default=None)


RECOGNISERS = {
    "OpenCV Eigen": partial(OpenCV, "EigenFaceRecognizer", num_components=80),
    "OpenCV Fisher": partial(OpenCV, "FisherFaceRecognizer"),
    "OpenCV LBPH": partial(OpenCV, "LBPHFaceRecognizer"),
    "scikit-learn PCA": ScikitLearn,
    "dlib": Dlib,
}
