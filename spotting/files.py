"""Opens tracks, videos and folders of takes."""

from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from spotting.cutting import trimmed
from spotting.errors import InputError, blaming
from spotting.evaluation import Recording
from spotting.labels import check_labels, parse_labels
from spotting.tables import MAX_BYTES
from spotting.track import Sample, Track
from spotting.track_csv import parse_track
from spotting.tracking import Tracking
from spotting.vocabulary import Vocabulary, check_size, clean_name, usable

TRACK_SUFFIXES = {".csv", ".tsv", ".txt"}
LABELS_SUFFIX = ".labels.csv"
CLUTTER = {"__macosx", "desktop.ini", "thumbs.db"}


def read_samples(file: Path, tracking: Tracking | None = None) -> Iterator[Sample]:
    """The samples of a track, or of a video as the tracker gets through it."""
    with blaming(file):
        if file.suffix.lower() in TRACK_SUFFIXES:
            track = parse_track(read_table_bytes(file))
            yield from tqdm(track, file.name, unit=" samples", delay=2, leave=False, disable=None)
        else:
            from spotting.tracking.video import follow  # only videos need OpenCV

            yield from follow(file, (tracking or Tracking()).make())


def read_table_bytes(file: Path) -> bytes:
    """Enough of a file for the table reader to read it or to refuse it as too large."""
    with file.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def read_recording(file: Path, tracking: Tracking | None = None) -> Recording:
    """A track or video, with the labels in NAME.labels.csv beside it."""
    track = Track.of(read_samples(file, tracking))
    with blaming(beside := file.with_name(file.stem + LABELS_SUFFIX)):
        labels = parse_labels(read_table_bytes(beside))
        check_labels(labels, track)
    return Recording(str(file), track, labels)


def read_take(file: Path, tracking: Tracking | None = None) -> Track:
    clip = Track.of(read_samples(file, tracking))
    with blaming(file):
        return usable(trimmed(clip))


def read_folder(folder: Path, tracking: Tracking | None = None) -> Vocabulary:
    """A vocabulary from a folder of GESTURE/TAKE.csv, whose takes may also be videos."""
    with blaming(folder):
        files = [file for gesture in _listing(folder) if gesture.is_dir() for file in _listing(gesture)]
        if not files:
            raise InputError("no takes: it should hold a folder for each gesture, with tracks or videos in it")
        check_size(len({file.parent for file in files}), len(files))
    gestures: dict[str, dict[str, Track]] = {}
    for file in tqdm(files, desc=folder.name, unit=" takes", delay=1, leave=False, disable=None):
        with blaming(file):
            takes = gestures.setdefault(clean_name(file.parent.name), {})
            name = clean_name(file.name if file.stem in takes else file.stem)
        takes[name] = read_take(file, tracking)
    return Vocabulary(gestures)


def _listing(folder: Path) -> list[Path]:
    """Without what file managers leave behind."""
    entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    return [entry for entry in entries if entry.name[0] != "." and entry.name.lower() not in CLUTTER]
