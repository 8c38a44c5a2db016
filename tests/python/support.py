import cv2
import numpy as np
import pytest

ON_CUDA = cv2.gpufeat.deviceInfo().startswith("CUDA")
HAS_GPUMAT = cv2.cuda.getCudaEnabledDeviceCount() > 0
CONTAINERS = {np.ndarray: np.array, cv2.UMat: lambda array: cv2.UMat(np.array(array))}
if HAS_GPUMAT:
    CONTAINERS[cv2.cuda.GpuMat] = cv2.cuda.GpuMat

each_container = pytest.mark.parametrize("container", CONTAINERS, ids=lambda kind: kind.__name__)
cuda_only = pytest.mark.skipif(not (ON_CUDA and HAS_GPUMAT), reason="needs OpenCV's CUDA and that back end")
opencl_only = pytest.mark.skipif(ON_CUDA, reason="needs the OpenCL back end")


def each_detector_with(method):
    """Runs a test for every detector in cv2.gpufeat that has the method, including those added later."""
    classes = [kind for kind in vars(cv2.gpufeat).values() if isinstance(kind, type)]
    detectors = [kind for kind in classes if issubclass(kind, cv2.Feature2D) and hasattr(kind, method)]
    assert detectors
    return pytest.mark.parametrize(
        "detector", [kind.create() for kind in detectors], ids=lambda d: type(d).__name__
    )


def placed(array, container):
    return CONTAINERS[container](array)


def on_host(matrix):
    if isinstance(matrix, cv2.UMat):
        return matrix.get()
    return matrix.download() if isinstance(matrix, cv2.cuda.GpuMat) else matrix


def rows_of(keypoints):
    return np.float32([(*k.pt, k.size, k.angle, k.response, k.octave) for k in keypoints])


def assert_same_features(actual, expected):
    """Each is keypoints, as objects or as rows, and descriptors."""
    assert len(expected[0]) > 0
    points = rows_of(actual[0]) if isinstance(actual[0], (tuple, list)) else on_host(actual[0])
    np.testing.assert_array_equal(points, rows_of(expected[0]), strict=True)
    np.testing.assert_array_equal(on_host(actual[1]), expected[1], strict=True)
