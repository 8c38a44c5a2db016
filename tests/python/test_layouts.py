"""Arrays as people have them give the clean array's result, or a message that names the cause."""

import ctypes

import cv2
import numpy as np
import pytest
from support import ON_CUDA, assert_same

import gpufeat

VIEWS = {
    "crop": lambda a: a[3:201, 5:300],
    "every second row": lambda a: a[::2],
    "every second column": lambda a: a[:, ::2],
    "one channel": lambda a: a[..., 1],
    "upside down": lambda a: a[::-1],
    "RGB to BGR": lambda a: a[..., ::-1],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "planes": lambda a: np.ascontiguousarray(a.transpose(2, 0, 1)).transpose(1, 2, 0),
    "broadcast": lambda a: np.broadcast_to(a[:1], a.shape),
    "big-endian": lambda a: a.astype(">u2"),
    "unaligned": lambda a: np.frombuffer(b"\0" + np.float32(a).tobytes(), "f4", offset=1).reshape(a.shape),
    "one row": lambda a: a[7:8],
    "one axis": lambda a: a[:, 7, 0],
}


@pytest.fixture(scope="module")
def colour(photo):
    return np.dstack([photo, photo[::-1], 255 - photo])


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_view_gives_the_result_of_its_copy(colour, view):
    array = view(colour)
    sums = array.reshape(len(array), -1, *array.shape[2:]).cumsum(0, np.float64).cumsum(1)
    np.testing.assert_array_equal(gpufeat.integral(array, sdepth=gpufeat.CV_64F)[1:, 1:], sums)


def test_leading_axes_of_one_are_ignored(photo, colour):
    for clean, padded in (photo, photo[None]), (photo, photo[None, None]), (colour, colour[None]):
        assert_same(gpufeat.integral(padded), gpufeat.integral(clean))


def test_a_batch_in_one_array(photos):
    orb, grey = gpufeat.ORB(), np.stack(photos)
    expected = orb.detectAndComputeBatchArrays(photos)
    for batch in grey, grey[:, None], grey[..., None], grey[..., None].repeat(3, axis=3):
        assert_same(orb.detectAndComputeBatchArrays(batch), expected)
    assert_same(orb.detectAndComputeBatchArrays(photos[0]), [part[:1] for part in expected])
    with pytest.raises(gpufeat.error, match="could be three grey images or one with its channels first"):
        orb.detectAndComputeBatch(grey[[0, 1, 0]])


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (np.zeros((3, 40, 30), np.uint8), "channels must be last"),
        (np.zeros((1, 3, 40, 30), np.uint8), "channels must be last"),
        (np.zeros((8, 40, 30), np.uint8), "A batch needs a call that takes a list"),
        (np.zeros((2, 40, 30, 3), np.uint8), "A batch needs a call that takes a list"),
        (np.zeros((), np.uint8), r"shape \(\)"),
        (np.zeros((40, 30), np.int64), "elements of int64; convert"),
        (np.zeros((40, 30), np.complex64), "as two channels"),
        (np.zeros((40, 30), object), "elements of object"),
    ],
)
def test_what_is_no_matrix_is_refused_by_name(array, words):
    with pytest.raises(gpufeat.error, match=f"^src .*{words}"):
        gpufeat.integral(array)
    with pytest.raises(gpufeat.error, match=f"^masks .*{words}"):
        gpufeat.ORB().detectAndComputeBatch([], masks=[None, array])


def test_an_output_is_filled_in_place_or_replaced(photo):
    whole = np.full((250, 330), -1, np.int32)
    part, expected = whole[2:243, 3:324], whole.copy()
    assert gpufeat.integral(photo, part) is part
    expected[2:243, 3:324] = cv2.integral(photo)
    np.testing.assert_array_equal(whole, expected)
    for unsuited in whole, np.array([]):
        assert_same(gpufeat.integral(photo, unsuited), cv2.integral(photo))
    np.testing.assert_array_equal(whole, expected)

    orb = gpufeat.ORB(nlevels=2)
    levels = orb.readLevels(255 - photo)
    assert orb.readLevels(photo, levels)[1] is levels[1]
    assert_same(levels, orb.readLevels(photo))


def test_a_read_only_array_is_read_but_never_written(photo):
    frozen = np.frombuffer(photo.tobytes(), np.uint8).reshape(photo.shape)
    assert_same(gpufeat.integral(frozen), cv2.integral(photo))
    with pytest.raises(gpufeat.error, match="dst is an output, but this ndarray cannot be written"):
        gpufeat.meanShiftFiltering(frozen, 2, 20, frozen)
    np.testing.assert_array_equal(frozen, photo)
    with pytest.raises(gpufeat.error, match="sum is an output whose rows are not contiguous"):
        gpufeat.integral(photo, np.zeros((321, 241), np.int32).T)


class Foreign:
    """An array of a library of which only DLPack is known. It can claim to be on another device."""

    def __init__(self, array, device_type=1):
        self._array, self._device_type = array, device_type

    def __dlpack_device__(self):
        return self._device_type, 0

    def __dlpack__(self, stream=None):
        capsule = self._array.__dlpack__()
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int.from_address(tensor + ctypes.sizeof(ctypes.c_void_p)).value = self._device_type
        return capsule


def test_any_array_with_dlpack_goes_in(photo):
    assert_same(gpufeat.integral(Foreign(photo)), cv2.integral(photo))
    with pytest.raises(gpufeat.error, match="src has gaps"):
        gpufeat.integral(Foreign(photo[:, ::2]))
    with pytest.raises(gpufeat.error, match="cannot be written"):
        gpufeat.integral(photo, Foreign(cv2.integral(photo)))
    with pytest.raises(gpufeat.error, match="src is on a device of DLPack's type 10"):
        gpufeat.integral(Foreign(photo, device_type=10))


@pytest.mark.skipif(ON_CUDA or gpufeat.available(gpufeat.BACKEND_CUDA), reason="needs a machine without CUDA")
def test_without_cuda_a_gpu_array_is_refused(photo):
    with pytest.raises(gpufeat.error, match=r"no device to run on\.\nCUDA"):
        gpufeat.integral(Foreign(photo, device_type=2))
