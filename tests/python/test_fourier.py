import cv2
import numpy as np
import pytest
from support import ON_CUDA, each_container, on_host, placed, run_python

import gpufeat


def noise(*shape):
    return np.float32(np.random.default_rng(1).uniform(-100, 100, shape))


def assert_close(actual, expected):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-5 * np.abs(expected).max())


@each_container
@pytest.mark.parametrize("shape", [(19, 40), (19, 40, 2)])
@pytest.mark.parametrize(
    "flags",
    [
        0,
        gpufeat.DFT_COMPLEX_OUTPUT,
        gpufeat.DFT_ROWS | gpufeat.DFT_SCALE,
        gpufeat.DFT_INVERSE,
        gpufeat.DFT_INVERSE | gpufeat.DFT_REAL_OUTPUT,
    ],
)
def test_dft_equals_cv2s(container, shape, flags):
    src = noise(*shape)
    assert_close(on_host(gpufeat.dft(placed(src, container), flags=flags)), cv2.dft(src, flags=flags))


def test_idft_undoes_dft_in_place():
    array = noise(19, 40)
    gpufeat.dft(array, array)
    assert_close(array, cv2.dft(noise(19, 40)))
    assert_close(gpufeat.idft(array, flags=gpufeat.DFT_SCALE), noise(19, 40))


@each_container
def test_phase_correlation_equals_cv2s(container, photo):
    first, second = np.float32(photo[20:100, 30:110]), np.float32(photo[23:103, 25:105])
    arrays = first, second, cv2.createHanningWindow((80, 80), cv2.CV_32F)
    shift, response = gpufeat.phaseCorrelate(*(placed(array, container) for array in arrays))
    row = on_host(
        gpufeat.calcPhaseCorrelation(
            *(placed(a, container) for a in arrays[:2]), window=placed(arrays[2], container)
        )
    )
    assert row.tolist() == [[*shift, response]]
    assert shift == pytest.approx((5, -3), abs=0.5)
    expected_shift, expected_response = cv2.phaseCorrelate(*arrays)
    assert (*shift, response) == pytest.approx((*expected_shift, expected_response), abs=2e-3)


def test_bytes_are_refused(photo):
    with pytest.raises(gpufeat.error, match="CV_8UC1; it must be CV_32F"):
        gpufeat.dft(photo)


def test_a_missing_library_is_named():
    code = "import gpufeat, numpy; gpufeat.dft(numpy.ones((9, 9), 'f4'))"
    result = run_python("-c", code, GPUFEAT_CUFFT_LIBRARY="absent", GPUFEAT_CLFFT_LIBRARY="absent")
    assert ("pip install nvidia-cufft" if ON_CUDA else "apt install libclfft2") in result.stderr


def test_cufft_is_found_in_nvidias_wheel(tmp_path):
    library = tmp_path / "nvidia" / "cu13" / "lib" / "libcufft.so.12"
    library.parent.mkdir(parents=True)
    library.touch()
    older = tmp_path / "nvidia" / "cufft" / "lib" / "libcufft.so.10"
    older.parent.mkdir(parents=True)
    older.touch()
    code = f"import os, sys; sys.path.insert(0, {str(tmp_path)!r}); import gpufeat\n"
    code += "print(os.environ['GPUFEAT_CUFFT_LIBRARY'])"
    assert run_python("-c", code, GPUFEAT_CUFFT_LIBRARY=None).stdout.strip() == str(library)
    assert run_python("-c", code, GPUFEAT_CUFFT_LIBRARY="chosen").stdout.strip() == "chosen"
