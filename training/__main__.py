"""Trains the matcher on a folder of labelled tracks, and grades it on the people who were left out.

uv run --group train python -m training FOLDER weights.npz --leave-out ipn/o04 idle/o04 both
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import corpus
from training import learning, reading, trials


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("weights", type=Path, help="to write; a run that was stopped goes on from its checkpoint")
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="TASK[/PERSON]", help="and grade on these")
    parser.add_argument("--set-aside", nargs="*", default=[], metavar="TASK[/PERSON]", help="neither train nor grade")
    parser.add_argument("--clips", nargs="*", default=[], metavar="FOLDER", help="one person's GESTURE/N, as videos")
    parser.add_argument("--steps", type=int, default=64_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--synthetic", type=int, default=240, help="people who are made up with the model hand")
    args = parser.parse_args()
    if args.synthetic < 1:
        parser.error("--synthetic must be at least 1, since a share of the steps is made of those people")

    people = [person for person in corpus.load(args.folder) if person.has_landmarks]
    people += map(reading.with_streams, corpus.load_clips(args.clips))
    left_out = _named(people, args.leave_out, parser)
    set_aside = _named(people, args.set_aside, parser)
    excluded_ids = {id(person) for person in left_out + set_aside}
    recorded = [person for person in people if id(person) not in excluded_ids]
    training_people = reading.people_of(recorded, args.synthetic)
    checkpoint = args.weights.with_suffix(f".{args.seed}-{args.steps}.checkpoint")
    weights = learning.train(training_people, args.steps, args.seed, checkpoint)
    np.savez(args.weights, **{name: values.astype(np.float16) for name, values in weights.items()})
    checkpoint.unlink()
    trials.report(left_out, weights)


def _named(people, names, parser):
    """Return the people who are named as TASK or TASK/PERSON. A name that fits nobody is a usage error."""

    def names_of(person):
        return {person.task, f"{person.task}/{person.name}"}

    known = {name for person in people for name in names_of(person)}
    if unknown := set(names) - known:
        parser.error(f"the folder has no {min(unknown)} with landmarks")
    return [person for person in people if names_of(person).intersection(names)]


if __name__ == "__main__":
    main()
