"""Checked by mypy against the wheel's stubs, and never run."""

from collections.abc import Sequence

import cv2
from typing_extensions import assert_type


def use(array: cv2.typing.MatLike, umat: cv2.UMat, gpumat: cv2.cuda.GpuMat, stream: cv2.cuda.Stream) -> None:
    orb = assert_type(cv2.gpufeat.ORB.create(2000), cv2.gpufeat.ORB)
    orb.setMaxFeatures(500)
    assert_type(orb.detectAndCompute(array, None)[0], Sequence[cv2.KeyPoint])
    assert_type(orb.detectAndCompute(gpumat, None)[1], cv2.cuda.GpuMat)
    assert_type(orb.detectAndComputeArrays(umat, None), tuple[cv2.UMat, cv2.UMat])
    assert_type(orb.detectAndComputeBatch([gpumat])[1], Sequence[cv2.cuda.GpuMat])
    features = orb.detectAndComputeAsync(gpumat, queue=cv2.gpufeat.Queue(stream))
    assert_type(features.viewGpuMat()[0], cv2.cuda.GpuMat)
    matcher = cv2.gpufeat.BFMatcher(cv2.NORM_HAMMING)
    assert_type(matcher.knnMatch(gpumat, gpumat, 2), Sequence[Sequence[cv2.DMatch]])
    assert_type(matcher.matchFeaturesAsync(features, features, [(0, 0)]).download(), Sequence[cv2.DMatch])
    # Strict mode fails if this stops being an error.
    orb.setBlurForDescriptor("yes")  # type: ignore[arg-type]
