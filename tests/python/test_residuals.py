import numpy as np
import pytest
from support import each_container, on_host, placed

import gpufeat

VARIANCES = np.linspace(500, 900, 9)


def spectra(*shape):
    return [np.fft.rfftn(image) for image in np.random.default_rng(1).normal(size=(2, *shape))]


def parts_of(spectrum):
    return np.stack([spectrum.real, spectrum.imag], axis=-1)


def expected_divergence(observed, reference):
    axes = [np.fft.fftfreq(length, 1 / length) for length in observed.shape[:-1]]
    grids = np.meshgrid(*axes, np.arange(observed.shape[-1]), indexing="ij")
    shells = np.int32(np.rint(np.linalg.norm(grids, axis=0)))
    inside = shells < observed.shape[-1]
    values = parts_of(reference - observed)[inside] / np.sqrt(VARIANCES[shells[inside], None])
    bins = np.int32(np.clip(np.floor(5 * (values + 10) + 0.5), 0, 100))
    p = np.bincount(bins.ravel(), minlength=101) / bins.size
    q = np.exp(-(np.linspace(-10, 10, 101) ** 2) / 2)
    return (p[p > 0] * np.log(p[p > 0] / q[p > 0] * q.sum())).sum() / 101


@each_container
def test_image(container):
    pair = spectra(16, 16)
    arguments = [placed(array, container) for array in (*map(parts_of, pair), VARIANCES[None])]
    divergence, p, q = gpufeat.residualDivergence(*arguments)
    assert divergence == pytest.approx(expected_divergence(*pair), rel=1e-12)
    assert on_host(p).shape == on_host(q).shape == (1, 101)


def test_volume():
    pair = spectra(16, 16, 16)
    divergence, _, _ = gpufeat.residualDivergence(*map(parts_of, pair), VARIANCES)
    assert divergence == pytest.approx(expected_divergence(*pair), rel=1e-12)


@each_container
def test_one_spectrum_needs_no_list(container):
    observed, *others = (
        placed(array, container) for array in (*map(parts_of, spectra(16, 16)), VARIANCES[None])
    )
    counts = on_host(gpufeat.countResiduals(observed, *others))
    assert counts.sum() > 0
    np.testing.assert_array_equal(counts, on_host(gpufeat.countResiduals([observed], others[:1], others[1])))


def test_batch_as_a_list_or_a_stack():
    pair = spectra(16, 16)
    observed = [parts_of(spectrum) for spectrum in pair]
    reference = [observed[1]] * 2
    counts = gpufeat.countResiduals(observed, reference, VARIANCES)
    stacked = gpufeat.countResiduals(np.stack(observed), np.stack(reference), VARIANCES, stacked=2)
    np.testing.assert_array_equal(stacked, counts)
    divergences, _, _ = gpufeat.divergenceOfCounts(counts)
    assert divergences.ravel() == pytest.approx([expected_divergence(one, pair[1]) for one in pair])


@pytest.mark.parametrize("shape", [(16, 16), (16, 16, 16), (3, 16, 16)])
def test_real_images_and_volumes(shape):
    images = np.float32(np.random.default_rng(1).normal(size=(2, *shape)))
    divergence, _, _ = gpufeat.residualDivergence(*images, VARIANCES)
    expected = expected_divergence(*(np.fft.rfftn(np.float64(image)) for image in images))
    assert divergence == pytest.approx(expected, rel=1e-3)
