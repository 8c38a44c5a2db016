"""cv2.gpufeat, as OpenCV's generator makes it. scripts/test --in-tree runs these."""

import gc
import os

# OpenCV would otherwise leave UMat on the host where the only OpenCL device is a CPU.
os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":ALL:")

import cv2
import numpy as np
import pytest

gpufeat = cv2.gpufeat
ON_CUDA = gpufeat.deviceInfo().startswith("CUDA")
ON_DEVICE = cv2.cuda.GpuMat if ON_CUDA else cv2.UMat
PHOTO = cv2.imread(f"{os.environ['GPUFEAT_SAMPLE_DATA']}/graf1.png", cv2.IMREAD_GRAYSCALE)[:240, :320].copy()
CREATED = [
    kind for kind in vars(gpufeat).values() if hasattr(kind, "create") and kind is not gpufeat.BFMatcher
]


def on_host(matrix):
    return matrix.download() if ON_CUDA else matrix.get()


def test_orb_equals_stock_in_each_container():
    stock = cv2.ORB.create().detectAndCompute(PHOTO, None)[1]
    orb = gpufeat.ORB.create()
    assert isinstance(orb, cv2.ORB)
    on_device = orb.detectAndCompute(ON_DEVICE(PHOTO), None)[1]
    for ours in orb.detectAndCompute(PHOTO, None)[1], on_host(on_device):
        assert sorted(ours.tolist()) == sorted(stock.tolist())


def test_a_view_outlives_its_owner():
    queue = gpufeat.Queue(cv2.cuda.Stream()) if ON_CUDA else gpufeat.Queue.openCL()
    orb = gpufeat.ORB.create()
    features = orb.detectAndComputeAsync(ON_DEVICE(PHOTO), queue=queue)
    expected = features.download()[1]
    view = (features.viewGpuMat if ON_CUDA else features.viewUMat)()[1]
    del features
    gc.collect()
    orb.detectAndComputeAsync(ON_DEVICE(255 - PHOTO), queue=queue).count()
    np.testing.assert_array_equal(on_host(view)[: len(expected)], expected)


def test_a_number_is_never_taken_for_an_output():
    for positional in (gpufeat.STAT_MEAN,), (None, gpufeat.STAT_MEAN):
        assert gpufeat.statistics(PHOTO, *positional) == pytest.approx(PHOTO.mean())
    weights = np.float32(np.tri(3))
    expected = gpufeat.convolve(PHOTO, weights, ccorr=True, sameSize=True)
    np.testing.assert_array_equal(gpufeat.convolve(PHOTO, weights, True, True, gpufeat.Queue()), expected)
    with pytest.raises(cv2.error, match="not a number"):
        gpufeat.reprojectImageTo3D(PHOTO, np.eye(4), 3)
    with pytest.raises(cv2.error, match="must be True or False"):
        gpufeat.reprojectImageTo3D(PHOTO, np.eye(4), None, 3)


def test_stock_functions_convert_as_before():
    np.testing.assert_array_equal(cv2.integral(PHOTO, 5), cv2.integral(PHOTO))


def test_one_array_is_one_item_of_a_list():
    matcher, rows = gpufeat.BFMatcher(cv2.NORM_L1), np.float32([[5], [6], [7]])
    matcher.add(rows)
    matcher.add(rows + 0.5)
    clone = matcher.clone()
    assert type(clone) is gpufeat.BFMatcher
    found = clone.match(np.float32([[5], [6.5], [7.5]]))
    assert [(match.imgIdx, match.trainIdx) for match in found] == [(0, 0), (1, 1), (1, 2)]
    assert len(gpufeat.ORB.create().detectAndComputeBatch(PHOTO)[0]) == 1


@pytest.mark.parametrize("kind", CREATED, ids=lambda kind: kind.__name__)
def test_a_constructor_names_create(kind):
    with pytest.raises((cv2.error, SystemError)) as raised:
        kind()
    # OpenCV's generator reports a constructor's error as the cause of a SystemError.
    assert "call its create()" in str(raised.value.__cause__ or raised.value)
