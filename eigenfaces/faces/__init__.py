"""From a picture to aligned faces: detectors propose, the aligner refines and checks."""
