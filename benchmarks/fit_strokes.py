"""Fits the score of strokes to a folder of labelled tracks (see corpus.py), or tests it on people left out.

uv run --group bench benchmarks/fit_strokes.py FOLDER              # writes the strokes' weights.json
uv run --group bench benchmarks/fit_strokes.py FOLDER --folds 3    # prints figures and writes nothing
"""

import argparse
import functools
import itertools
from collections import defaultdict
from dataclasses import replace
from multiprocessing import Pool

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from threadpoolctl import threadpool_limits

from benchmarks import corpus, synthetic
from benchmarks.fitting import Examples, Network, fit, joined, ranks, reported, save
from spotting.evaluation.grades import grade
from spotting.formats.labels import IGNORE
from spotting.spotters.base import Settings
from spotting.spotters.every_hand import EveryHand
from spotting.spotters.shape.spotter import ShapeSpotter, fitted
from spotting.spotters.shape.strokes.finder import WEIGHTS
from spotting.spotters.shape.strokes.matcher import stroke_matches_in
from spotting.spotters.shape.strokes.measure import MEASURES
from spotting.spotters.shape.strokes.templates import make_templates
from spotting.track import Track
from spotting.vocabulary.starters import starter

# People teach in one way and perform in another, so each recording is also used with its takes changed.
NETWORK = Network(units=16, penalty=0.02, epochs=18)
VARIANTS = [
    {},
    {"shots": 1},
    {"shots": 1, "skip": 1, "slow": 1.5, "zoom": 1.3},
    {"slow": 2.3},
    {"zoom": 2.1},
    {"shots": 2, "skip": 1, "slow": 0.6, "zoom": 0.45},
    {"fps": 10, "skip": 2},
    {"skip": 1, "zoom": 0.55},
]
CONDITIONS = [{}, {"shots": 1}, {"slow": 2}, {"zoom": 2}, {"fps": 10}]
SYNTHETIC_PEOPLE = 400
SYNTHETIC_WEIGHT = 0.7
TALK_WEIGHT = 1.8
CHAT_S = 150
UNLIKE = 1.1  # the distance in position and direction beyond which a labelled gesture is another form
MOMENT_S = 0.4  # wrong matches of one gesture that end within this time are one error


def examples_from(matches, labels, names, weight, whole):
    gesture = np.concatenate([names[m.found["take"]] for m in matches])
    start = np.concatenate([m.starts for m in matches])
    end = np.concatenate([np.full(len(m.starts), m.end) for m in matches])
    measures = structured_to_unstructured(np.concatenate([m.measures for m in matches])).astype(np.float32)
    moment = (end / (MOMENT_S if whole else MOMENT_S / 2)).astype(int)
    group = np.unique(gesture, return_inverse=True)[1] * 10**6 + moment
    right, unclear = np.zeros((2, len(end)), bool)
    weights = np.full(len(end), weight)
    for n, label in enumerate(labels):
        span = label.end - label.start
        shared = np.minimum(end, label.end) - np.maximum(start, label.start)
        if label.gesture == IGNORE:
            unclear |= shared > 0.3 * (end - start)
            continue
        same = gesture == label.gesture
        if whole:
            fits = same & (shared > 0.55 * np.maximum(span, end - start)) & (end < label.end + 0.25)
            fits &= end > label.end - max(0.25 * span, 0.15)
            group[fits] = -1 - n
            unclear |= same & (shared > 0.4 * np.maximum(span, end - start)) & (end > label.end - 0.35 * span)
        else:
            fits = same & (shared > 0.6 * (end - start)) & (start < label.start + 0.3 * span) & (end < label.end)
            unclear |= same & (shared > 0.4 * (end - start))
            group[fits] = -1 - moment[fits]
        fits &= measures[:, :2].sum(axis=1) < UNLIKE
        # A gesture that lies inside another is the decision's to reject, more than the score's.
        weights[~same & (shared > 0.7 * (end - start))] *= 0.3
        right |= fits
    keep = right | ~unclear
    return Examples(measures, np.unique(group, return_inverse=True)[1], right, weights).only(keep)


def likeliest(examples, count):
    """A few of each wrong group, by a rough guess. The rest would only fill memory."""
    guess = examples.measures[:, [MEASURES.index(name) for name in ("position", "direction")]].sum(axis=1)
    guess -= 0.1 * examples.measures[:, [MEASURES.index(name) for name in ("slow_start", "slow_end")]].sum(axis=1)
    return examples.only(examples.right | (ranks(examples.group, -guess) < count))


def collect(job):
    person, weight = job
    templates = make_templates(person.vocabulary)
    names = np.array(list(person.takes))[templates.gesture]
    parts = [], []
    for stream in person.streams:
        labels = stream.labels
        found = stroke_matches_in(stream.track, templates, ends=reported(labels, person.takes))
        for part, matches, whole in zip(parts, found, (True, False), strict=True):
            if matches:
                part.append(likeliest(examples_from(matches, labels, names, weight, whole), 6 if whole else 2))
    return [joined(part) for part in parts]


def with_talk(person, talks, fold=None, folds=None):
    streams = [stream for n, stream in enumerate(talks) if fold is None or n * folds // len(talks) == fold]
    return replace(person, task=f"{person.task}+talk", streams=streams)


def augmented(stream, seed):
    """Talk is scarce, so it is also played mirrored, backwards, larger and at other speeds."""
    rng = np.random.default_rng(seed)
    rows = stream.track.rows.copy()
    if rng.random() < 0.5:
        rows[:, 1] *= -1
    if rng.random() < 0.3:
        rows[:, 1:] = rows[::-1, 1:]
    slow, zoom = np.exp(rng.normal([0, 0.1], [0.2, 0.25]))
    labels = [label._replace(start=slow * label.start, end=slow * label.end) for label in stream.labels]
    return replace(stream, track=corpus.changed(Track.from_rows(rows), slow=slow, zoom=zoom), labels=labels)


def with_starter(person):
    """The person having taught nothing, if a starter vocabulary has their gestures."""
    for name in ["digits", "swipes"]:
        if set(person.takes) <= set(gestures := starter(name).gestures):
            takes = {gesture: list(forms.values()) for gesture, forms in gestures.items()}
            return replace(person, task=f"{person.task}, untaught", takes=takes)
    return None


def chat_jobs(people, chats):
    """Talk with landmarks is plentiful, so each vocabulary is played a few minutes of it."""
    jobs = {}
    rng = np.random.default_rng(0)
    for (p, person), (c, chat) in itertools.product(enumerate(people), enumerate(chats)):
        for v, one in enumerate([person, corpus.varied(person, shots=1), with_starter(person) or person]):
            start = rng.uniform(chat.track.t[0], chat.track.t[-1] - CHAT_S)
            piece = corpus.piece(chat, start, start + CHAT_S)
            jobs[p, None, ("chat", c, v)] = with_talk(one, [augmented(piece, [p, c, v])]), TALK_WEIGHT
    return jobs


def gather(pool, people, talks, chats):
    """Examples, keyed by the index of their person and of their talk stream, if any."""
    jobs = chat_jobs(people, chats)
    for p, person in enumerate(people):
        for v, variant in enumerate(VARIANTS):
            jobs[p, None, v] = corpus.varied(person, **variant), 1.0
            for f, stream in enumerate(talks):
                if (p + f + v) % 2:
                    played = with_talk(person, [augmented(stream, [p, f, v])])
                    jobs[p, f, v] = corpus.varied(played, **variant), TALK_WEIGHT
        if untaught := with_starter(person):
            jobs[p, None, "starter"] = untaught, 1.0
            jobs |= {(p, f, "starter"): (with_talk(untaught, [s]), 0.3) for f, s in enumerate(talks) if p % 3 == f % 3}
    for seed, person in enumerate(pool.map(synthetic.person, range(SYNTHETIC_PEOPLE))):
        jobs[None, None, seed] = corpus.varied(person, shots=1 + seed % 3), SYNTHETIC_WEIGHT
    return dict(zip(jobs, pool.map(collect, jobs.values(), chunksize=4), strict=True))


def fit_scorer(pool, examples):
    networks = pool.map(functools.partial(fit, design=NETWORK), map(joined, zip(*examples, strict=True)))
    return fitted() | dict(zip(["whole", "prefix"], networks, strict=True))


def grades_of(job):
    person, scorer = job
    return grade(EveryHand(person.vocabulary, lambda some: ShapeSpotter(some, Settings(), scorer)), person.streams)


def fit_folds(pool, examples, talks, folds):
    """Each fold leaves out every so-many-th person, and a share of the talk."""
    return [
        fit_scorer(
            pool,
            [
                part
                for (p, f, _), part in examples.items()
                if (p is None or p % folds != fold) and (f is None or f * folds // len(talks) != fold)
            ],
        )
        for fold in range(folds)
    ]


def report(pool, people, talks, scorers, conditions):
    folds = len(scorers)
    for condition in conditions:
        jobs = []
        for p, person in enumerate(people):
            tested = [person] if condition else [person, with_talk(person, talks, p % folds, folds)]
            jobs += [(corpus.varied(one, **condition), scorers[p % folds]) for one in tested if one.streams]
            if not condition and (untaught := with_starter(person)):
                jobs.append((untaught, scorers[p % folds]))
        grades = defaultdict(list)
        for (person, _), some in zip(jobs, pool.map(grades_of, jobs, chunksize=1), strict=True):
            grades[person.task].append(some)
        for task in sorted(grades):
            print(f"{task:18} {condition!s:14} {corpus.summary(grades[task])}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--tasks", nargs="*", help="use only these subfolders")
    parser.add_argument("--folds", type=int, help="test on people left out, instead of writing the weights")
    args = parser.parse_args()
    everyone = corpus.load(args.folder, args.tasks)
    people = [person for person in everyone if person.takes and not person.has_landmarks]
    talks = [s for person in everyone if person.only_talks and not person.has_landmarks for s in person.streams]
    chats = [s for person in everyone if person.only_talks and person.has_landmarks for s in person.streams]
    chats = [stream for stream in chats if not stream.track.has_several_hands and stream.track.duration > CHAT_S]
    with Pool(initializer=threadpool_limits, initargs=(1,)) as pool:
        examples = gather(pool, people, talks, chats)
        if args.folds:
            report(pool, people, talks, fit_folds(pool, examples, talks, args.folds), CONDITIONS)
        else:
            weights = fit_scorer(pool, examples.values())
            save(WEIGHTS, MEASURES, {name: weights[name] for name in ("whole", "prefix")})


if __name__ == "__main__":
    main()
