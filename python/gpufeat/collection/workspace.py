"""The folder beside the database in which a run works, and the step that makes its result appear."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .cache import Cache
from .settings import CollectionError


class Workspace:
    def __init__(self, database: Path) -> None:
        self._database = database
        self.folder = Path(f"{database}.work")
        self.features = Cache(self.folder / "features")
        self.matches = Cache(self.folder / "matches")
        self.draft = self.folder / "draft"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        if self._database.is_dir():
            raise CollectionError(f"{self._database} is a folder; the database must be a file")
        for cache in (self.features, self.matches):
            cache.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout:
            raise CollectionError(f"another run is writing {self._database}") from None
        with held:
            self._remove_drafts()
            try:
                yield
            finally:
                self._remove_drafts()

    def publish_draft(self, overwrite: bool) -> None:
        # Windows flushes only a file that is open for writing.
        with self.draft.open("r+b") as file:
            os.fsync(file.fileno())
        if self._database.exists() and not overwrite:
            raise CollectionError(f"{self._database} appeared during the run; run again to add to it")
        # SQLite would apply an older database's journal to this one.
        for ending in ("-wal", "-shm", "-journal"):
            Path(f"{self._database}{ending}").unlink(missing_ok=True)
        os.replace(self.draft, self._database)

    def _remove_drafts(self) -> None:
        for path in self.folder.glob("draft*"):
            path.unlink(missing_ok=True)
