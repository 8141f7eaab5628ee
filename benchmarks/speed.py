"""Times each feature through each interface, beside an earlier commit in the same run.

    uv run --group bench benchmarks/speed.py CLIP [--peer 2dd37f8] [--only start command ...]

CLIP is a short video of a hand. The other inputs are made up. The peer is unpacked under build/. Each commit
gets an environment there with only what its users install, on the same Python. Memory is the proportional set size,
which only Linux gives.
"""

import argparse
import itertools
import json
import os
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright
from tabulate import tabulate

from benchmarks.load import camera, footage
from spotting.formats.labels import format_labels
from spotting.synthetic.acting import drawing
from spotting.synthetic.hand import POINTING
from spotting.track import rounded_landmarks
from tests.support.costly import wandering
from tests.support.harness import PASSWORD, Server, launch_chromium, save_folder, save_track
from tests.support.motion import GRAFFITI, HEART, Script, alphabet, take
from tests.support.needs import ROOT
from webapp.wire import rows_of

CAMERAS = 3
FPS = 15
FILMING_S = 8
PYTHON_PROGRAM = """
import sys, time
from spotting import Track, load, read_samples, spot
spotter = load(sys.argv[1]).spotter()
track = Track.of(read_samples(sys.argv[2]))
list(spot(spotter, track[:30]))
began = time.process_time()
list(spot(spotter, track))
print(1e6 * (time.process_time() - began) / len(track))
"""


class Inputs:
    """Files that both commits can read."""

    def __init__(self, folder, clip):
        self.folder = folder
        self.clip = clip

    @cached_property
    def short_track(self):
        script = Script()
        for digit in "3258":
            script.draw(GRAFFITI[digit], digit)
        (self.folder / "short.labels.csv").write_text(format_labels(script.labels))
        return save_track(self.folder / "short.csv", script.track)

    @cached_property
    def long_hand(self):
        """It has 72,000 samples with landmarks, and never rests."""
        hand = drawing(wandering(2400, 0), POINTING)
        return replace(hand, landmarks=rounded_landmarks(hand.landmarks))

    @cached_property
    def long_track(self):
        return save_track(self.folder / "long.csv", self.long_hand)

    @cached_property
    def minute_of_hand(self):
        return save_track(self.folder / "minute.csv", self.long_hand[:1800])

    @cached_property
    def large_vocabulary(self):
        """It has 200 gestures of 10 takes."""
        return save_folder(self.folder / "large", alphabet(200, 10))

    @cached_property
    def frames(self):
        return footage()


@dataclass
class Product:
    programs: Path  # the folder of its environment that has `python` and `handspot`
    source: Path
    scratch: Path

    @property
    def firing_flag(self):
        """The field of a frame that lets its gestures fire, which earlier commits call `acts`."""
        events = (self.source / "webapp/sockets/events.py").read_text()
        return "may_fire" if "may_fire" in events else "acts"

    def run(self, program, *arguments, **options):
        """Return what the program prints."""
        command = [self.programs / program, *arguments]
        options |= {"cwd": self.scratch, "stdout": subprocess.PIPE, "text": True}
        return subprocess.run(command, check=True, **options).stdout

    def cpu_s(self, *arguments):
        """Return the CPU time of a whole `handspot` command."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.run("handspot", *arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def new_data(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def server(self, data=None, *arguments, **environment):
        command = [self.programs / "handspot"]
        return Server(data or self.new_data(), *arguments, command=command, env=os.environ | environment)


class Stopwatch:
    def __init__(self):
        self.figures = {}

    @contextmanager
    def __call__(self, title):
        began = time.perf_counter()
        yield
        self.figures[f"{title} (s)"] = time.perf_counter() - began


def open_when_compiled(socket, vocabulary):
    while "compiling" in socket.call("open", {"vocabulary": vocabulary}):
        time.sleep(0.1)


def processes_of(server):
    first = psutil.Process(server.process.pid)
    return [first, *first.children(recursive=True)]


def start(product, _inputs):
    timed = Stopwatch()
    cache = str(product.new_data())
    for title in ["first start", "a later start"]:
        began = time.perf_counter()
        with product.server(NUMBA_CACHE_DIR=cache) as server, server.socket() as socket:
            open_when_compiled(socket, "basics")
            timed.figures[f"{title}, until it spots (s)"] = time.perf_counter() - began
    return timed.figures


def command(product, inputs):
    data = ["--data", product.new_data()]
    commands = {
        "--version": ["--version"],
        "spot, a short clip": ["spot", "--vocabulary", "basics", inputs.clip],
        "spot, a short track": ["spot", "--vocabulary", "digits", inputs.short_track],
        "spot, 72,000 samples with landmarks": ["spot", "--vocabulary", "basics", inputs.long_track],
        "track, a short clip": ["track", inputs.clip],
        "evaluate, a short track": ["evaluate", "--vocabulary", "digits", inputs.short_track],
        "check, a starter": ["check", "--vocabulary", "basics"],
        "check, 2,000 takes": ["check", "--vocabulary", inputs.large_vocabulary],
        "import, 2,000 takes": ["import", inputs.large_vocabulary, "--name", "large", *data],
        "export, 2,000 takes": ["export", "large", product.new_data() / "large.zip", *data],
    }
    return {f"{title} (CPU s)": product.cpu_s(*arguments) for title, arguments in commands.items()}


def python(product, inputs):
    jobs = {
        "spot, 10 strokes": ["digits", inputs.short_track],
        "spot, 200 strokes": [inputs.large_vocabulary, inputs.short_track],
        "spot, with landmarks": ["basics", inputs.minute_of_hand],
    }
    return {
        f"{title} (µs a sample)": float(product.run("python", "-c", PYTHON_PROGRAM, *arguments))
        for title, arguments in jobs.items()
    }


def api(product, inputs):
    timed = Stopwatch()
    data = product.new_data()
    product.run("handspot", "user", "add", "one", "--data", data, input=PASSWORD)
    recording = json.dumps({"name": "long", "samples": rows_of(inputs.long_hand)})
    with product.server(data, "--accounts") as server:
        http = server.sign_in("one")
        call = server.api(http)
        call("GET", "/vocabularies/slides/check")  # starts a helper process
        with timed("copy a starter"):
            call("POST", "/vocabularies", name="mine", copy_of="basics")
        with timed("show it"):
            call("GET", "/vocabularies/1")
        with timed("add a take"):
            call("POST", "/vocabularies/1/takes", gesture="heart", samples=rows_of(take(HEART)))
        with timed("check it"):
            call("GET", "/vocabularies/1/check")
        with timed("save 72,000 samples with landmarks"):
            headers = {"Content-Type": "application/json"}
            http.post(f"{server.origin}/api/recordings", recording, headers=headers).raise_for_status()
        with timed("fetch them"):
            http.get(f"{server.origin}/api/recordings/1").raise_for_status()
        with timed("download an account that has them"):
            url = f"{server.origin}/account/data.zip"
            answer = http.post(url, {"own_password": PASSWORD})
            if answer.status_code == 405:  # the peer may ask for no password
                answer = http.get(url)
            answer.raise_for_status()
    return timed.figures


def pages(product, inputs):
    timed = Stopwatch()
    data = product.new_data()
    product.cpu_s("import", inputs.large_vocabulary, "--name", "large", "--data", data)
    with product.server(data) as server, sync_playwright() as playwright, launch_chromium(playwright) as browser:
        with server.socket() as socket:
            open_when_compiled(socket, "1")
        page = browser.new_page()
        page.request.get(server.url)
        for path in ["/", "/studio", "/actions", "/present", "/inspect", "/evaluate"]:
            with timed(f"{path} opens"):
                page.goto(server.origin + path)
                page.get_by_role("button", name="Start camera").wait_for()
            page.wait_for_load_state("networkidle")
        with timed("Studio of 2,000 takes has its advice"):
            with timed("Studio of 2,000 takes opens"):
                page.goto(f"{server.origin}/studio?vocabulary=large")
                page.locator(".takes button").nth(50).wait_for()
            page.locator("#supergestures[aria-busy=false]").wait_for(timeout=120_000)
            page.locator("[aria-busy=true]").first.wait_for(state="detached", timeout=120_000)
        page.close()
        call = server.api()
        with server.socket() as socket:
            socket.call("open", {"vocabulary": "1"})
            socket.call("samples", {"samples": rows_of(Script().draw(HEART).track)})
            with timed("a new take among them is live"):
                call("POST", "/vocabularies/1/takes", gesture="heart", samples=rows_of(take(HEART)))
                call("GET", "/vocabularies/1")  # as a page does when it hears of a change
                socket.call("open", {"vocabulary": "1"})
    return timed.figures


def cameras(product, inputs):
    def cpu_s():
        return sum(process.cpu_times().user + process.cpu_times().system for process in processes_of(server))

    with product.server() as server, ThreadPoolExecutor(CAMERAS) as pool:
        http = server.http()
        with server.socket() as socket:
            open_when_compiled(socket, "digits")
        film = partial(camera, server, http, inputs.frames, FPS, FILMING_S, product.firing_flag)
        filming = pool.submit(film)
        time.sleep(0.9 * FILMING_S)
        memory = sum(process.memory_full_info().pss for process in processes_of(server))
        filming.result()
        before = cpu_s()
        runs = [pool.submit(film) for _ in range(CAMERAS)]
        frames = sum(len(run.result()) for run in runs)
        return {
            "a frame (CPU ms)": 1e3 * (cpu_s() - before) / frames,
            "a server with one camera (MB)": memory / 1e6,
        }


GROUPS = {group.__name__: group for group in [start, command, python, api, pages, cameras]}


def unpacked(commit):
    folder = ROOT / "build" / commit
    if not folder.exists():
        folder.mkdir(parents=True)
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "x"], cwd=folder, input=archive, check=True)
    return folder


def installed(source, name, python):
    """Return the folder of its programs."""
    folder = ROOT / "build" / f"{name}-on-{python}"
    uv = os.environ["UV"]
    if not folder.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", python, folder], check=True)
    packages = ["--editable", source, "av<19"]  # 2dd37f8 admits later ones, but can't read a video with them
    subprocess.run([uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", folder, *packages], check=True)
    return folder / "bin"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--peer", default="2dd37f8", help="a commit, or nothing to time this checkout alone")
    parser.add_argument("--python", default="3.11", help="a version on which both run")
    parser.add_argument("--only", nargs="*", choices=GROUPS, default=GROUPS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(Path(scratch), args.clip.resolve())
        sources = {"now": ROOT} | ({args.peer: unpacked(args.peer)} if args.peer else {})
        products = [
            Product(installed(source, name, args.python), source, Path(scratch)) for name, source in sources.items()
        ]
        for product in products:  # compiles every method
            product.cpu_s("evaluate", "--vocabulary", "digits", inputs.short_track)
            product.cpu_s("spot", "--vocabulary", "basics", inputs.clip)
            product.cpu_s("check", "--vocabulary", "basics")
        for name in args.only:
            ours, *peers = (GROUPS[name](product, inputs) for product in products)
            rows = [[title, figure] for title, figure in ours.items()]
            for row, peer in itertools.product(rows, peers):
                title, figure = row
                row += [peer[title], figure / peer[title]]
            print(tabulate(rows, [name, "now", args.peer, "ratio"], "github", floatfmt=".2f"), "\n", flush=True)


if __name__ == "__main__":
    main()
