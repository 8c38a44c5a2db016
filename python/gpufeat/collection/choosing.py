"""Chooses the pairs to try, in rounds that can depend on what has been verified."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from .cache import Array, Cache
from .database import Database
from .listing import natural_order
from .matching import Pair, Photo, in_block_order
from .pairs import every_pair, friends_of_friends, group_labels, on_the_ground, sequence_pairs
from .retrieval import TRAINING_PHOTOS, describe_photos, nearest_rows, train_words
from .runners import Runner
from .settings import CollectionError, Options

_MOST_FOR_EVERY_PAIR = 200
_LOOP_PERIOD = 10  # as in COLMAP
_GROWTH_ROUNDS = 3
_RANKED_FOR_EACH_TRIED = 4
_BRIDGES_IN_A_ROUND = 3
_PHOTOS_IN_A_TASK = 8
_QUERIES_IN_A_TASK = 8192

Ranking = dict[int, list[int]]
#: The pairs in the order of their blocks, and their number.
Round = tuple[Iterable[Pair], int]


def round_of(pairs: Iterable[Pair]) -> Round:
    ordered = in_block_order(pairs)
    return ordered, len(ordered)


def _best_of(ranking: Ranking, count: int) -> list[Pair]:
    return [(image, other) for image, others in ranking.items() for other in others[:count]]


class Chooser:
    def __init__(
        self, photos: dict[int, Photo], featured: list[int], database: Database, runner: Runner, cache: Cache
    ) -> None:
        """`featured` has the ids of the photos with any features."""
        self._photos = photos
        self._featured = featured
        self._database = database
        self._runner = runner
        self._cache = cache

    def rounds(self, options: Options) -> Iterator[Round]:
        """Each round must be in the database before the next is asked for."""
        images, count = sorted(self._photos), options.neighbours
        if options.match == "exhaustive" or (options.match == "auto" and len(images) <= _MOST_FOR_EVERY_PAIR):
            yield every_pair(images), len(images) * (len(images) - 1) // 2
        elif options.match == "sequential":
            images.sort(key=lambda image: natural_order(self._photos[image].name))
            similar = self._by_looks(count)
            loops = {image: similar.get(image, []) for image in images[::_LOOP_PERIOD]}
            yield round_of([*sequence_pairs(images, options.overlap), *_best_of(loops, count)])
        elif options.match == "gps":
            if not self._database.positions():
                raise CollectionError("no photo has a GPS position; choose another --match")
            yield round_of(_best_of(self._by_place(count), count))
        elif options.match != "none":
            similar = self._by_looks(_RANKED_FOR_EACH_TRIED * count)
            nearby = self._by_place(count // 3) if options.match == "auto" else {}
            yield round_of(_best_of(similar, count) + _best_of(nearby, count))
            for _ in range(_GROWTH_ROUNDS):
                verified = self._database.verified_pairs()
                yield round_of([*friends_of_friends(verified), *self._bridges(similar, verified)])

    def _bridges(self, similar: Ranking, verified: Array) -> Iterator[Pair]:
        """The next most similar photos that are in other groups."""
        labels = group_labels(self._photos, verified)
        for image, others in similar.items():
            pairs = [
                (min(image, other), max(image, other)) for other in others if labels[other] != labels[image]
            ]
            yield from self._database.without_judged(pairs)[:_BRIDGES_IN_A_ROUND] if pairs else ()

    def _by_looks(self, count: int) -> Ranking:
        keys = [self._photos[image].key for image in self._featured]
        if count == 0 or len(keys) < 2:
            return {}
        (words,) = self._runner.map(train_words, [keys[:: len(keys) // TRAINING_PHOTOS + 1]], self._cache)
        batches = (
            keys[start : start + _PHOTOS_IN_A_TASK] for start in range(0, len(keys), _PHOTOS_IN_A_TASK)
        )
        vectors = np.concatenate(list(self._runner.map(describe_photos, batches, words, self._cache)))
        return self._ranking(self._featured, vectors, count)

    def _by_place(self, count: int) -> Ranking:
        positions = {
            image: place for image, place in self._database.positions().items() if image in self._photos
        }
        if count == 0 or len(positions) < 2:
            return {}
        return self._ranking(list(positions), on_the_ground(np.array(list(positions.values()))), count)

    def _ranking(self, images: Sequence[int], vectors: Array, count: int) -> Ranking:
        parts = (
            range(len(images))[start : start + _QUERIES_IN_A_TASK]
            for start in range(0, len(images), _QUERIES_IN_A_TASK)
        )
        nearest = np.concatenate(
            list(self._runner.map(nearest_rows, parts, vectors, min(count, len(images) - 1)))
        )
        return {
            image: [images[place] for place in row.tolist()]
            for image, row in zip(images, nearest, strict=True)
        }
