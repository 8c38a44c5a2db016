"""Checked by mypy against the package's stubs, and never run."""

from typing import Any

import cv2
import numpy as np
from typing_extensions import assert_type

import gpufeat


def use(array: np.typing.NDArray[np.uint8], umat: cv2.UMat) -> None:
    orb = assert_type(gpufeat.ORB.create(2000, scoreType=gpufeat.ORB_FAST_SCORE), gpufeat.ORB)
    orb.setMaxFeatures(500)
    points, descriptors = orb.detectAndCompute(array, None)
    assert_type(points, tuple[cv2.KeyPoint, ...])
    cv2.drawKeypoints(array, points, array)
    assert_type(orb.detectAndComputeBatchArrays([umat])[1], tuple[Any, ...])
    with gpufeat.DeviceScope(gpufeat.BACKEND_CUDA):
        features = orb.detectAndComputeAsync(array, queue=gpufeat.Queue(0))
    matcher = gpufeat.BFMatcher(cv2.NORM_HAMMING)
    assert_type(matcher.knnMatch(descriptors, descriptors, 2), tuple[tuple[cv2.DMatch, ...], ...])
    assert_type(
        matcher.matchFeaturesAsync(features, features, [(0, 0)]).download(), tuple[gpufeat.DMatch, ...]
    )
    assert_type(gpufeat.PointTracker(100).track(array), gpufeat.TrackedPoints)
    assert_type(gpufeat.buildOpticalFlowPyramid(array, (21, 21), 3), tuple[int, gpufeat.FlowPyramid])
    # Strict mode fails if these stop being errors.
    orb.setBlurForDescriptor("yes")  # type: ignore[arg-type]
    gpufeat.integral("photo.jpg")  # type: ignore[arg-type]
