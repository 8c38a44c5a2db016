"""What a run did, as text and as a page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

_STYLE = """<style>
body { font: 16px/1.5 sans-serif; max-width: 50em; margin: 2em auto }
li { white-space: pre-wrap }
</style>"""


@dataclass
class Summary:
    database: Path
    #: Of this run. Those that are reused were found in the work folder.
    added_photos: int = 0
    reused_photos: int = 0
    #: The photos in the folder that the database had already, and those that have a mask.
    earlier_photos: int = 0
    masked_photos: int = 0
    features: int = 0
    tried_pairs: int = 0
    reused_pairs: int = 0
    #: The reason for each name.
    skipped: dict[str, str] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    #: Of the whole database. The groups are the names that verified pairs connect, the largest first.
    verified_pairs: int = 0
    groups: list[list[str]] = field(default_factory=list)
    unconnected: list[str] = field(default_factory=list)
    featureless: list[str] = field(default_factory=list)
    duplicates: list[list[str]] = field(default_factory=list)
    #: How many photos each reconstructed model has, if the mapper ran.
    models: list[int] | None = None

    @property
    def report(self) -> Path:
        return self.database.with_suffix(".report.html")

    def _totals(self) -> Iterator[str]:
        others = f"{self.reused_photos} reused, {len(self.skipped)} skipped"
        yield f"{self.added_photos} photos ({others}), {self.features} features"
        if self.earlier_photos:
            yield f"{self.earlier_photos} earlier photos keep their features and cameras; see --overwrite"
        if self.masked_photos:
            yield f"Photos with a mask: {self.masked_photos}"
        if self.featureless:
            yield f"Photos without any features: {len(self.featureless)}, such as {self.featureless[0]}"
        yield f"{self.tried_pairs} pairs ({self.reused_pairs} reused); {self.verified_pairs} verified in all"
        yield f"Photos in each group: {_sizes(map(len, self.groups))}; in none: {len(self.unconnected)}"
        if self.duplicates:
            count = sum(len(names) - 1 for names in self.duplicates)
            yield f"Duplicates: {count}, such as {' and '.join(self.duplicates[0][:2])}"
        if self.models is not None:
            yield f"Photos in each model: {_sizes(self.models)}"

    def _stages(self) -> list[str]:
        return [f"{stage} {seconds:.2f} s" for stage, seconds in self.seconds.items()]

    def __str__(self) -> str:
        return "\n".join(
            [*self._totals(), ", ".join(self._stages()), f"Wrote {self.database} and {self.report}"]
        )

    def write_report(self) -> None:
        groups = (
            f"<details><summary>{len(names)} photos</summary>{_list(names)}</details>"
            for names in self.groups
        )
        sections = {
            "Groups of connected photos": "".join(groups),
            "Photos that connect to nothing": _list(self.unconnected),
            "Photos without any features": _list(self.featureless),
            "Duplicates": _list(map(" = ".join, self.duplicates)),
            "Skipped": _list(f"{name}: {reason}" for name, reason in self.skipped.items()),
            "Time": _list(self._stages()),
        }
        title = escape(str(self.database))
        page = ['<!DOCTYPE html><html lang="en"><meta charset="utf-8">', f"<title>{title}</title>", _STYLE]
        page += f"<h1>{title}</h1>", _list(self._totals())
        page += (f"<h2>{heading}</h2>{content or '<p>None.</p>'}" for heading, content in sections.items())
        self.report.write_text("\n".join(page), "utf-8", "backslashreplace")


def _sizes(sizes: Iterable[int]) -> str:
    listed = list(map(str, sizes))
    return ", ".join(listed[:10]) + "..." * (len(listed) > 10) or "none"


def _list(items: Iterable[str]) -> str:
    content = "".join(f"<li>{escape(item)}</li>" for item in items)
    return content and f"<ul>{content}</ul>"
