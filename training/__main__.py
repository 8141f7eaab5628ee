"""Trains the matcher on a folder of labelled tracks, and grades it on the people who were left out.

uv run --group train python -m training FOLDER weights.npz --leave-out ipn/o04 idle/o04 both
"""

import argparse
from pathlib import Path

import numpy as np

from training import learning, reading, trials

THRESHOLDS = [-1.5, -0.75, 0, 0.75, 1.5]  # log odds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("weights", type=Path, help="to write; a run that was stopped goes on from its checkpoint")
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="TASK[/PERSON]", help="and grade on these")
    parser.add_argument("--set-aside", nargs="*", default=[], metavar="TASK[/PERSON]", help="neither train nor grade")
    parser.add_argument("--steps", type=int, default=15_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1, help="processes that make episodes")
    args = parser.parse_args()

    people = reading.load(args.folder)
    left_out, set_aside = (_named(people, names, parser) for names in (args.leave_out, args.set_aside))
    taught = [person for person in people if person not in left_out + set_aside]
    checkpoint = args.weights.with_suffix(f".{args.seed}-{args.steps}.checkpoint")
    weights = learning.train(taught, args.steps, args.seed, checkpoint, args.workers)
    np.savez(args.weights, **weights)
    checkpoint.unlink()
    if left_out:
        print("At the thresholds", *THRESHOLDS)
        trials.report(weights, left_out + [person for person in people if person.task == "starters"], THRESHOLDS)


def _named(people, names, parser):
    def names_of(person):
        return {person.task, f"{person.task}/{person.name}"}

    if unknown := set(names).difference(*map(names_of, people)):
        parser.error(f"the folder has no {min(unknown)} with landmarks")
    return [person for person in people if names_of(person).intersection(names)]


if __name__ == "__main__":
    main()
