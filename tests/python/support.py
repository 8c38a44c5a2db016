import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

import gpufeat

SAMPLE_DATA = os.environ.get("GPUFEAT_SAMPLE_DATA", "/usr/share/doc/opencv-doc/examples/data")
ON_CUDA = gpufeat.deviceInfo().startswith("CUDA")
CONTAINERS = {np.ndarray: np.array, cv2.UMat: lambda array: cv2.UMat(np.array(array))}
CLASSES = [kind for kind in vars(gpufeat).values() if isinstance(kind, type)]
ALGORITHMS = [kind for kind in CLASSES if hasattr(kind, "create")]
RECORDS = cv2.KeyPoint, cv2.DMatch, gpufeat.TemplateMatch, gpufeat.TrackedPoints, gpufeat.TwoViewGeometry

each_container = pytest.mark.parametrize("container", CONTAINERS, ids=lambda kind: kind.__name__)
cuda_only = pytest.mark.skipif(not ON_CUDA, reason="needs the CUDA back end")


def each_detector_with(method):
    """Runs a test for every detector that has the method, including those added later."""
    detectors = [kind for kind in ALGORITHMS if issubclass(kind, gpufeat.Feature2D) and hasattr(kind, method)]
    assert detectors
    return pytest.mark.parametrize(
        "detector", [kind.create() for kind in detectors], ids=lambda d: type(d).__name__
    )


def placed(array, container):
    return CONTAINERS[container](array)


def on_host(matrix):
    return matrix.get() if isinstance(matrix, cv2.UMat) else matrix


def rows_of(keypoints):
    return np.float32([(*k.pt, k.size, k.angle, k.response, k.octave) for k in keypoints])


def assert_same_features(actual, expected):
    """Each is keypoints, as objects or as rows, and descriptors."""
    assert len(expected[0]) > 0
    points = rows_of(actual[0]) if isinstance(actual[0], (tuple, list)) else on_host(actual[0])
    np.testing.assert_array_equal(points, rows_of(expected[0]), strict=True)
    np.testing.assert_array_equal(on_host(actual[1]), expected[1], strict=True)


def plain(result):
    """Any result as values that numpy.testing.assert_equal can compare."""
    if isinstance(result, (tuple, list)):
        return [plain(item) for item in result]
    if isinstance(result, (gpufeat.DeviceFeatures, gpufeat.DeviceMatches)):
        return plain(result.download())
    if isinstance(result, gpufeat.FlowPyramid):
        return result.maxLevel()
    if isinstance(result, RECORDS):
        names = [name for name in dir(result) if name[0] != "_" and not callable(getattr(result, name))]
        return [plain(getattr(result, name)) for name in names]
    return (str(result.dtype), result.shape, result) if isinstance(result, np.ndarray) else result


def assert_same(actual, expected):
    np.testing.assert_equal(plain(actual), plain(expected))


def run_python(*arguments, **variables):
    """In a new process, with those environment variables changed; None removes one."""
    environment = {name: value for name, value in (os.environ | variables).items() if value is not None}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
