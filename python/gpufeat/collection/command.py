"""`gpufeat collect`."""

import argparse
import ctypes
import os
import sys
from dataclasses import fields

from . import _collect, interruption
from .settings import MALLOC_MMAP_THRESHOLD, MALLOC_TRIM_THRESHOLD, CollectionError, Options, flag_of

_PHOTOS_WERE_SKIPPED, _NO_MODEL_WAS_FOUND = 3, 4
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def describe(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 done, 3 done but photos were skipped, 4 the database is done but --reconstruct "
        "found no model, otherwise no result."
    )
    parser.add_argument("photos", metavar="PHOTOS", help="a folder; those inside it are searched too")
    parser.add_argument("out", metavar="OUT", help="a folder for database.db, or a file that ends in .db")
    for option in fields(Options):
        flag, rules = flag_of(option.name), option.metadata
        if rules["type"] is bool:
            parser.add_argument(flag, action="store_true", help=rules["help"])
        else:
            meaning = rules["help"] + ("" if option.default is None else " (%(default)s)")
            parser.add_argument(
                flag, type=rules["type"], default=option.default, choices=rules.get("choices"), help=meaning
            )
    parser.set_defaults(run=lambda given: _run(parser, given))


def _keep_freed_memory() -> None:
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_MMAP_THRESHOLD, MALLOC_MMAP_THRESHOLD)
        set_option(_M_TRIM_THRESHOLD, MALLOC_TRIM_THRESHOLD)


def _run(parser: argparse.ArgumentParser, given: argparse.Namespace) -> int:
    options = {option.name: getattr(given, option.name) for option in fields(Options)}
    try:
        checked = Options(**options)
    except CollectionError as error:
        parser.error(str(error))
    interruption.listen()
    _keep_freed_memory()
    try:
        summary = _collect(given.photos, given.out, checked)
    except KeyboardInterrupt:
        return interruption.report()
    print(f"{summary}\n", end="", flush=True)
    # All is on disk. Unloading the libraries one by one would be a large part of a small run.
    os._exit(_NO_MODEL_WAS_FOUND if summary.models == [] else _PHOTOS_WERE_SKIPPED if summary.skipped else 0)
