"""The peers: SIFT or ORB, matched to each photograph, with a homography to weed out chance matches."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from soundrobot.core.types import Array

_RATIO = 0.8  # Lowe's
_FEWEST_MATCHES = 4


class Keypoints:
    def __init__(self, kind: str) -> None:
        # Plush toys have faint corners, so both are made keener than by default.
        sift = kind == "SIFT"
        self._detector = (
            cv2.SIFT.create(2000, contrastThreshold=0.01) if sift else cv2.ORB.create(2000, fastThreshold=7)
        )
        self._matcher = cv2.BFMatcher(cv2.NORM_L2 if sift else cv2.NORM_HAMMING)

    def describe(self, rgb: Array, mask: Array | None = None) -> tuple[Array, Any]:
        points, descriptors = self._detector.detectAndCompute(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), mask)
        return np.array([point.pt for point in points]), descriptors

    def best(self, photos: Sequence[tuple[Array, Any]], frame: tuple[Array, Any]) -> tuple[int, Array]:
        """The most inliers that any photograph has, and their middle in the frame's pixels"""
        return max((self._inliers(photo, frame) for photo in photos), key=lambda each: each[0])

    def _inliers(self, photo: tuple[Array, Any], frame: tuple[Array, Any]) -> tuple[int, Array]:
        pairs = self._matcher.knnMatch(photo[1], frame[1], 2) if min(len(photo[0]), len(frame[0])) > 1 else ()
        matches = [first for first, second in pairs if first.distance < _RATIO * second.distance]
        if len(matches) < _FEWEST_MATCHES:
            return 0, np.zeros(2)
        there = frame[0][[match.trainIdx for match in matches]]
        _, kept = cv2.findHomography(
            photo[0][[match.queryIdx for match in matches]], there, cv2.RANSAC, 5, maxIters=500
        )
        inliers = np.unique(there[kept.ravel() > 0], axis=0) if kept is not None else there[:0]
        return len(inliers), np.median(inliers, axis=0) if len(inliers) else np.zeros(2)
