"""Workers' tasks that find similar photos, by VLAD on a vocabulary from the collection itself."""

import numpy as np

import gpufeat
from gpufeat import _core

from .cache import Array, Cache
from .gpu import MATCHING_LOAD, turn_on_gpu

TRAINING_PHOTOS = 256
_TRAINING_ROWS = 32768
_WORDS = 64
_ROUNDS = 8


def _as_numbers(descriptors: Array) -> Array:
    """Each of ORB's bits becomes a byte, so that one kind of distance serves both detectors."""
    return np.unpackbits(descriptors, axis=1) * np.uint8(255) if descriptors.shape[1] == 32 else descriptors


def _sums_by_word(rows: Array, words: Array) -> tuple[Array, Array]:
    """For each word, the sum and the number of the rows that are nearest to it."""
    with turn_on_gpu("compare photos", MATCHING_LOAD // 4):
        sums = _core._sums_by_word(rows, words).astype(np.float32)
    return sums[:, :-1], sums[:, -1:]


def train_words(keys: list[str], cache: Cache) -> Array:
    """K-means. Each photo must have features."""
    generator = np.random.default_rng(0)
    drawn = [generator.choice(cache.load(key)[-1], _TRAINING_ROWS // len(keys)) for key in keys]
    rows = _as_numbers(np.concatenate(drawn))
    words = generator.choice(rows, _WORDS, replace=False)
    for _ in range(_ROUNDS):
        sums, counts = _sums_by_word(rows, words)
        words = np.where(counts > 0, np.rint(sums / np.maximum(counts, 1)), words).astype(np.uint8)
    return words


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def describe_photos(keys: list[str], words: Array, cache: Cache) -> Array:
    """A row of bytes for each photo. Words count equally, so that a repeated pattern does not dominate."""
    vectors = []
    for key in keys:
        sums, counts = _sums_by_word(_as_numbers(cache.load(key)[-1]), words)
        vectors.append(_unit(_unit(sums - counts * words).ravel()))
    # The elements then have a deviation of 32.
    return np.array(np.clip(np.rint(np.array(vectors) * 32 * words.size**0.5) + 128, 0, 255), np.uint8)


def nearest_rows(rows: range, vectors: Array, count: int) -> Array:
    """For each of those vectors, the positions of that many others, the nearest first."""
    with turn_on_gpu("compare photos", MATCHING_LOAD):
        found = gpufeat.BFMatcher().knnMatchArrays(vectors[rows.start : rows.stop], vectors, count + 1)[0]
    is_itself = found == np.array(rows)[:, None]
    return np.take_along_axis(found, is_itself.argsort(axis=1, kind="stable"), axis=1)[:, :count]
