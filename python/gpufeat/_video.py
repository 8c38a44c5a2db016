"""The command `gpufeat track`. The package has no video codecs, so cv2 reads and writes the files."""

import argparse
import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gpufeat

_TRAIL_FRAMES = 15
_NEW_COLOUR, _TRAIL_COLOUR = (0, 0, 255), (0, 255, 0)
_CODECS = {".avi": "MJPG", ".mkv": "mp4v", ".mov": "mp4v", ".mp4": "mp4v"}
_USUAL_RATE = 25

# Each live track's latest pixels, by its id.
Trails = dict[int, list[list[int]]]


def _import_cv2() -> Any:
    # Failures are reported in one line, so OpenCV and FFmpeg need not print them as well.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    try:
        import cv2
    except ImportError as problem:
        raise gpufeat.error(
            f"videos need cv2, which cannot be imported ({problem}); run pip install opencv-python-headless"
        ) from None
    return cv2


def _read(cv2: Any, path: Path) -> tuple[Iterator[Any], float]:
    """The frames, of which there is at least one, and their rate."""
    if path.is_file():
        video = cv2.VideoCapture(str(path.resolve()))
        frames = itertools.takewhile(
            lambda frame: frame is not None, (video.read()[1] for _ in itertools.count())
        )
        if (first := next(frames, None)) is not None:
            rate = video.get(cv2.CAP_PROP_FPS)
            return itertools.chain([first], frames), rate if 0 < rate <= 1000 else _USUAL_RATE
    raise gpufeat.error(f"{path} cannot be read as a video")


def _extended(trails: Trails, tracks: gpufeat.TrackedPoints) -> Trails:
    places = zip(tracks.ids.ravel().tolist(), tracks.points.round().astype(int).tolist(), strict=True)
    return {track: [*trails.get(track, [])[-_TRAIL_FRAMES:], place] for track, place in places}


def _draw(cv2: Any, frame: Any, trails: Trails) -> None:
    import numpy as np

    lines = [np.array(trail, np.int32) for trail in trails.values()]
    cv2.polylines(frame, lines, False, _TRAIL_COLOUR, 1, cv2.LINE_AA)
    for trail in trails.values():
        cv2.circle(frame, trail[-1], 2, _TRAIL_COLOUR if len(trail) > 1 else _NEW_COLOUR, cv2.FILLED)


def _track(arguments: argparse.Namespace) -> int:
    cv2, output = _import_cv2(), arguments.output
    tracker = gpufeat.PointTracker(arguments.points, minDistance=arguments.min_distance)
    if arguments.frames is not None and arguments.frames < 1:
        raise gpufeat.error(f"--frames is {arguments.frames}; it must be 1 or more")
    frames, rate = _read(cv2, arguments.video)
    if output.exists() and output.samefile(arguments.video):
        raise gpufeat.error(f"{output} is the video itself; name another file with --output")
    codec, name = _CODECS.get(output.suffix.lower()), str(output.resolve())
    unwritable = gpufeat.error(
        f"{output} cannot be written; its folder must exist, and its ending must be that of a picture or one "
        f"of {', '.join(_CODECS)}"
    )
    if not (output.parent.is_dir() and (codec or cv2.haveImageWriter(name))):
        raise unwritable

    trails: Trails = {}
    writer = cv2.VideoWriter()
    count = started = 0
    for frame in itertools.islice(frames, arguments.frames):
        tracks = tracker.track(frame)
        trails = _extended(trails, tracks)
        count, started = count + 1, started + int((tracks.ages == 0).sum())
        if codec:
            if count == 1 and not writer.open(name, cv2.VideoWriter.fourcc(*codec), rate, frame.shape[1::-1]):
                raise unwritable
            _draw(cv2, frame, trails)
            writer.write(frame)
    writer.release()
    if not codec:
        _draw(cv2, frame, trails)
        if not cv2.imwrite(name, frame):
            raise unwritable
    print(f"{count} frames, {started} tracks, {len(trails)} of them in the last frame; drawn in {output}")
    return 0


def describe(track: argparse.ArgumentParser) -> None:
    track.add_argument("video", type=Path)
    track.add_argument(
        "-o",
        "--output",
        type=Path,
        default="tracks.mp4",
        help="a video, or a picture of the last frame (%(default)s)",
    )
    track.add_argument("--points", type=int, default=300, help="how many tracks to keep (%(default)s)")
    track.add_argument(
        "--min-distance", type=float, default=20, help="pixels around a new track (%(default)s)"
    )
    track.add_argument("--frames", type=int, help="stop after this many")
    track.set_defaults(run=_track)
