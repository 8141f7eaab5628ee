"""Opens tracks and videos."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from tqdm import tqdm

from spotting.errors import blaming
from spotting.evaluation import Recording
from spotting.labels import check_labels, parse_labels
from spotting.tables import MAX_BYTES
from spotting.track import Sample, Track
from spotting.track_csv import parse_track
from spotting.tracking import Tracking

TRACK_SUFFIXES = {".csv", ".tsv", ".txt"}
LABELS_SUFFIX = ".labels.csv"


def is_track(file: PurePath) -> bool:
    return file.suffix.lower() in TRACK_SUFFIXES


def read_samples(file: Path | str, tracking: Tracking | None = None) -> Iterator[Sample]:
    """The samples of a track, or of a video as the tracker gets through it."""
    file = Path(file)
    with blaming(file):
        if is_track(file):
            track = parse_track(read_table_bytes(file))
            yield from tqdm(track, file.name, unit=" samples", delay=2, leave=False, disable=None)
        else:
            yield from track_video(file, tracking)


def track_video(file: Path, tracking: Tracking | None) -> Iterator[Sample]:
    from spotting.tracking.video import follow  # only videos need OpenCV

    return follow(file, (tracking or Tracking()).make())


def read_table_bytes(file: Path) -> bytes:
    """Enough of a file for its reader to read it, or to refuse it as too large."""
    with file.open("rb") as stream:
        return stream.read(min(file.stat().st_size or MAX_BYTES, MAX_BYTES) + 1)


def read_recording(file: Path, tracking: Tracking | None = None) -> Recording:
    """A track or video, with the labels in NAME.labels.csv beside it."""
    track = Track.of(read_samples(file, tracking))
    with blaming(beside := file.with_name(file.stem + LABELS_SUFFIX)):
        labels = parse_labels(read_table_bytes(beside))
        check_labels(labels, track)
    return Recording(str(file), track, labels)
