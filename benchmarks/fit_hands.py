"""Fits the scores of motions and poses to labelled tracks with landmarks, or tests them on people left out.

    uv run --group bench benchmarks/fit_hands.py FOLDER CLIPS...           # writes the two weights.json
    uv run --group bench benchmarks/fit_hands.py FOLDER CLIPS... --test    # prints figures, and writes nothing

FOLDER is as in corpus.py. Each of CLIPS holds one person's GESTURE/N: three videos of each, or their tracks.
"""

import argparse
import itertools
from collections import defaultdict
from dataclasses import replace
from multiprocessing import Pool

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from threadpoolctl import threadpool_limits

from benchmarks import corpus, synthetic_hands
from benchmarks.fitting import Examples, Network, fit, joined, ranks, reported, save
from benchmarks.judging import judged, untaught
from spotting.design import Take
from spotting.formats.labels import IGNORE
from spotting.spotters.shape.motions import finder as motion_finder
from spotting.spotters.shape.motions import matcher as motion_matcher
from spotting.spotters.shape.motions import measure as motion_measure
from spotting.spotters.shape.motions import templates as motion_templates
from spotting.spotters.shape.poses import finder as pose_finder
from spotting.spotters.shape.poses import matcher as pose_matcher
from spotting.spotters.shape.poses import measure as pose_measure
from spotting.spotters.shape.poses import templates as pose_templates
from spotting.vocabulary.kinds import read_gestures
from spotting.vocabulary.starters import starter

EPISODES = 10  # for each person, or more: vocabularies of other takes, fewer takes, or fewer gestures
EPISODE_S, TALK_S = 420, 100  # of their streams, and of other people's talk, that each is played
SYNTHETIC_PEOPLE, SYNTHETIC_WEIGHT, TALK_WEIGHT = 400, 0.5, 4.0
MOMENT_S = 0.4  # wrong matches of one gesture that end within this time are one error
NETWORK = Network(units=24, penalty=0.05, epochs=35)


def grouped(gesture, start, end, measures, labels, weight, whole, in_time=True):
    """`whole` says whether a match should end with its label, or may lie anywhere in it, as a pose or a wave does."""
    group = np.unique(gesture, return_inverse=True)[1] * 10**6 + (end / MOMENT_S).astype(int)
    right, unclear = np.zeros((2, len(end)), bool)
    weights = np.full(len(end), weight)
    for n, label in enumerate(labels):
        span, shared = label.end - label.start, np.minimum(end, label.end) - np.maximum(start, label.start)
        same = gesture == label.gesture
        if label.gesture == IGNORE:
            unclear |= shared > 0.3 * (end - start)
            continue
        fits = same & (shared > 0.5 * np.minimum(span, end - start))
        if whole.get(label.gesture) and span < 2.5:
            fits &= (end < label.end + 0.35) & (start > label.start - 0.5) & (end > label.start + 0.4 * span)
        group[fits] = -1 - n
        right |= fits
        unclear |= same & (shared > -0.2)
        # A gesture that lies inside another is the decision's to reject, more than the score's.
        weights[~same & (shared > 0.7 * (end - start))] *= 0.5
    measures = structured_to_unstructured(measures).astype(np.float32)
    examples = Examples(measures, np.unique(group, return_inverse=True)[1], right, weights).only(
        np.where(right, in_time, ~unclear)
    )
    return examples.only(examples.right | (ranks(examples.group, -examples.measures[:, 0]) < 6))


def collect(job):
    """The examples of motions, and those of poses."""
    person, weight = job
    readings = read_gestures(person.vocabulary)
    names, whole = np.array(list(readings)), {name: r.kind != "pose" and not r.waves for name, r in readings.items()}
    motions = motion_templates.make_templates(motion_templates.stretches(readings))
    poses, _ = pose_templates.make_templates(readings)
    parts = [], []
    for stream in person.streams:
        ends = reported(stream.labels, readings)
        moved = list(motion_matcher.matches_in(stream.track, motions, ends)) if len(motions.gesture) else []
        if moved:
            takes, spans, measures = (
                np.concatenate([getattr(m, name) for m in moved]) for name in ["takes", "spans", "measures"]
            )
            parts[0].append(grouped(names[motions.gesture[takes]], *spans.T, measures, stream.labels, weight, whole))
        # A pose should be known early in its hold, but a hand at rest has all of its hold in which to deceive.
        held = pose_matcher.matches_in(stream.track, poses, ends) if len(poses.gesture) else []
        if held := [m for m in itertools.islice(held, 0, None, 2) if len(m.takes) and m.end - m.start > 0.4]:
            takes, measures = (np.concatenate([getattr(m, name) for m in held]) for name in ["takes", "measures"])
            spans = np.array([(m.start, m.end) for m in held for _ in m.takes])
            early = spans[:, 1] - spans[:, 0] < 0.8
            parts[1].append(
                grouped(names[poses.gesture[takes]], *spans.T, measures, stream.labels, weight, whole, early)
            )
    return [joined(part) if part else None for part in parts]


def excerpt(streams, rng, seconds):
    """Streams in random order, up to so many seconds in all."""
    chosen = []
    for n in rng.permutation(len(streams)):
        track = streams[n].track
        start = track.t[0] + rng.uniform(0, max(track.duration - seconds, 0))
        chosen.append(corpus.piece(streams[n], start, start + seconds))
        seconds -= track.duration
        if seconds <= 0:
            break
    return chosen


def retaught(person, rng):
    """With some of the gestures, taught by up to three takes. Those cut from the streams are ignored there."""
    cuts = defaultdict(list)
    for stream in person.streams:
        for label in stream.labels:
            take = stream.track.between(label.start - 0.08, label.end + 0.08).seen()
            if label.gesture != IGNORE and len(take) > 5:
                cuts[label.gesture].append((take, (stream.name, label)))
    shots, share, takes, used = rng.choice([1, 2, 3, 3]), rng.choice([0.3, 1, 1]), {}, set()
    for gesture, some in cuts.items():
        if rng.random() < share or not takes:
            some += [(take, None) for take in person.takes.get(gesture, [])]
            chosen = [some[n] for n in rng.permutation(len(some))[:shots]]
            takes[gesture] = [take for take, _ in chosen]
            used |= {place for _, place in chosen}
    streams = [
        replace(s, labels=[x._replace(gesture=IGNORE) if (s.name, x) in used else x for x in s.labels])
        for s in person.streams
    ]
    return replace(person, takes=takes, streams=streams)


def disguised(stream, rng):
    """Talk is scarce, so it is also played mirrored, and at other speeds."""
    track = Take("", stream.track, mirrored=rng.random() < 0.5).edited()
    slow = np.exp(rng.normal(0, 0.15))
    labels = [label._replace(start=slow * label.start, end=slow * label.end) for label in stream.labels]
    return replace(stream, track=replace(track, t=slow * track.t), labels=labels)


def halves(person):
    """Streams without takes show many people, each for a moment. Two halves let some be left out."""
    if person.takes:
        return [person]
    parts = [], []
    for stream in person.streams:
        middle = stream.labels[len(stream.labels) // 2].start - 0.5
        for part, (start, end) in zip(parts, [(-np.inf, middle), (middle, np.inf)], strict=True):
            part.append(corpus.piece(stream, start, end))
    return [replace(person, name=f"{person.name} {n}", streams=part) for n, part in enumerate(parts)]


def gather(pool, people, talkers):
    """Examples, keyed by the task and name of everyone whose motion is in them."""
    jobs, rng = [], np.random.default_rng(0)
    for person in people:
        if person.task == corpus.CLIPS:
            episodes = [corpus.turn(person, take, shots) for take in range(3) for shots in (1, 2)]
        else:
            count = EPISODES + int(sum(stream.track.duration for stream in person.streams) / EPISODE_S)
            starters = [one for one in [untaught(person)] if one] * 3
            episodes = [person] * bool(person.takes) + starters + [retaught(person, rng) for _ in range(count)]
        for episode in episodes:
            whose = (person.task, person.name)
            jobs.append(({whose}, replace(episode, streams=excerpt(episode.streams, rng, EPISODE_S)), 1.0))
            talker = talkers[len(jobs) // 2 % len(talkers)]
            talk = [disguised(stream, rng) for stream in excerpt(talker.streams, rng, TALK_S)]
            jobs.append(({whose, (talker.task, talker.name)}, replace(episode, streams=talk), TALK_WEIGHT))
    for name, talker in itertools.product(["swipes", "poses", "basics"], talkers):
        takes = {gesture: list(some.values()) for gesture, some in starter(name).gestures.items()}
        streams = talker.streams + [disguised(stream, rng) for stream in talker.streams]
        jobs.append(({(talker.task, talker.name)}, replace(talker, takes=takes, streams=streams), TALK_WEIGHT))
    for person in pool.map(synthetic_hands.person, range(SYNTHETIC_PEOPLE)):
        jobs.append((set(), person, SYNTHETIC_WEIGHT))
    return list(zip([job[0] for job in jobs], pool.map(collect, [job[1:] for job in jobs], chunksize=4), strict=True))


def fit_without(job):
    examples, left_out = job
    kept = [parts for whose, parts in examples if not whose & left_out]
    return {
        name: fit(joined([parts[n] for parts in kept if parts[n] and len(parts[n].group)]), NETWORK)
        for n, name in enumerate(["motion", "pose"])
    }


def trials(person, talker):
    """What is tested of one person, each under its title."""
    if person.task == corpus.CLIPS:
        return [(f"clips, {shots} takes", corpus.turn(person, take, shots)) for shots in (2, 1) for take in range(3)]
    tested = [one for one in [person, untaught(person)] if one and one.takes]
    return [(one.task, one) for one in tested] + [
        (f"{one.task}, in talk", replace(one, streams=talker.streams)) for one in tested
    ]


def report(pool, title, jobs):
    totals, waits = defaultdict(list), defaultdict(list)
    for (name, *_), (grades, poses) in zip(jobs, pool.map(judged, [job[1:] for job in jobs], chunksize=1), strict=True):
        totals[name].append(grades)
        for (label, _), delay in zip(grades.correct, grades.delays, strict=True):
            waits[name, label.gesture in poses].append(delay)
    for name, parts in totals.items():
        figures = corpus.total(parts).figures()
        line = f"{title}: {name:28} false/min {figures['false_per_min']:.2f}"
        if figures["gestures"]:
            false = figures["insertions"] + figures["substitutions"]
            line += "  F1 {f1:.3f}  hits {correct} of {gestures}, false {false}".format(**figures, false=false)
        for held, word in enumerate(["delay", "hold"]):
            if waits[name, held] and not name.startswith(corpus.CLIPS):
                line += "  {} {:.2f} {:.2f} s".format(word, *np.percentile(waits[name, held], [50, 95]))
        print(line, flush=True)


def test(pool, examples, people, talkers):
    """With every second person and talker left out, by turns; and with each whole task left out, and one talker."""
    keys = [(person.task, person.name) for person in people]
    talk_keys = [(talker.task, talker.name) for talker in talkers]
    folds = [{*keys[half::2], *talk_keys[half::2]} for half in range(2)]
    tasks = [
        {key for key in keys if key[0] == task} | set(talk_keys[:1]) for task in sorted({task for task, _ in keys})
    ]
    for title, left_outs in [("people left out", folds), ("task left out", tasks)]:
        jobs = []
        fits = pool.map(fit_without, [(examples, left_out) for left_out in left_outs])
        for left_out, weights in zip(left_outs, fits, strict=True):
            talker = next(talker for talker, key in zip(talkers, talk_keys, strict=True) if key in left_out)
            for person in (person for person, key in zip(people, keys, strict=True) if key in left_out):
                jobs += [(name, trial, weights) for name, trial in trials(person, talker)]
        report(pool, title, jobs)


def write(weights):
    save(motion_finder.WEIGHTS, motion_measure.MEASURES, {"motion": weights["motion"]})
    save(pose_finder.WEIGHTS, pose_measure.MEASURES, {"pose": weights["pose"]})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("clips", nargs="+")
    parser.add_argument("--test", action="store_true", help="test on people left out, instead of writing the weights")
    args = parser.parse_args()
    everyone = [person for person in corpus.load(args.folder) if person.has_landmarks]
    everyone = [person for person in everyone if not person.has_several_hands]  # these scores know of one
    talkers = [person for person in everyone if person.only_talks]
    people = [half for person in everyone if not person.only_talks for half in halves(person)]
    people += corpus.load_clips(args.clips)
    with Pool(initializer=threadpool_limits, initargs=(1,)) as pool:
        examples = gather(pool, people, talkers)
        if args.test:
            test(pool, examples, people, talkers)
        else:
            write(fit_without((examples, set())))


if __name__ == "__main__":
    main()
