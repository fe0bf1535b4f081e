"""Video files in which one photo drifts, turns, blurs and changes in light."""

import cv2
import numpy as np


def film(photo, path, seed, size=(176, 176), frame_rate=10, seconds=1.3):
    """By default it lasts for two checkpoints and an end."""
    rng = np.random.default_rng(seed)
    picture = cv2.imread(str(photo))
    middle = np.divide(picture.shape[1::-1], 2)
    speeds, phases = rng.uniform(1, 4, 8), rng.uniform(0, 2 * np.pi, 8)
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, frame_rate, size)
    for now in np.arange(round(seconds * frame_rate)) / frame_rate:
        x, y, tilt, zoom, squeeze, shear, light, blur = np.sin(speeds * now + phases)
        move = cv2.getRotationMatrix2D((0, 0), 8 * tilt, 1 + 0.1 * zoom)
        move[:, :2] = move[:, :2] @ [[1 + 0.08 * squeeze, 0.06 * shear], [0, 1]]
        move[:, 2] = np.multiply(size, (0.5 + 0.08 * x, 0.5 + 0.05 * y)) - move[:, :2] @ middle
        frame = cv2.warpAffine(picture, move, size, borderValue=(110, 110, 110))
        frame = cv2.blur(frame, (round(3 + 2 * blur), 1)) * (0.9 + 0.15 * light)
        noise = rng.normal(0, 4, (*frame.shape[:2], 1))
        writer.write(np.clip(frame + noise, 0, 255).astype(np.uint8))
    writer.release()
    return path
