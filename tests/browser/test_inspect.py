import itertools
import re
from functools import partial

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from spotting.formats.track_csv import parse_track
from spotting.spotters.registry import make_spotter
from spotting.vocabulary.starters import starter
from tests.support.glove import TRACKING
from tests.support.glove import picture as gloved
from tests.support.harness import save_track
from tests.support.motion import GRAFFITI, Script
from tests.support.services import eventually
from tests.support.sprite import save_video, save_webcam
from tests.support.user import answers_held, click_twice, draw, press, status

PIXELS = """canvas => {
  const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return [[...data], height, width];
}"""


def pixels(canvas):
    data, height, width = canvas.evaluate(PIXELS)
    return np.reshape(data, (height, width, 4))


def point_at(canvas, across, up):
    box = canvas.bounding_box()
    canvas.hover(position={"x": across * box["width"], "y": (1 - up) * box["height"]})
    return canvas.page.get_by_role("status", name="Cell")


@pytest.mark.parametrize("method", ["shape", "cdpps", "hmm"])
def test_the_drawn_table_and_trace_hold_the_spotters_real_values(visit, server, tmp_path, method):
    file = save_track(tmp_path / "eight.csv", Script(jitter=0.002).draw(GRAFFITI["8"], after=1).track)
    track, spotter, moments = parse_track(file.read_bytes()), make_spotter(starter("digits"), method), []
    for sample in track:
        spotter.update(sample)
        moments.append((sample.t, spotter.snapshot()))
    model = next(model for model in spotter.legend.models if model.gesture == "8")
    columns = [column for _, snapshot in moments for column in snapshot.columns]

    def across(t):
        return 1 + (t - track.t[-1]) / 8

    page = visit(server, "/inspect")
    page.get_by_role("combobox", name="Method").select_option(method)
    page.get_by_label("Open a file").set_input_files(file)
    expect(page.get_by_role("list", name="Candidates").first).to_contain_text("8 reported")

    table = page.get_by_role("img", name="Table of 8")
    table.evaluate("canvas => { canvas.style.height = '400px'; dispatchEvent(new Event('resize')) }")
    expect(table).to_have_attribute("height", "400")
    picture, (best, worst), errors = pixels(table), spotter.legend.shades, []
    wide = [(a, (a.t + b.t) / 2) for a, b in itertools.pairwise(columns) if 0.03 < b.t - a.t < 0.25]
    for column, t in wide:
        cost = column.cost[model.rows]
        lines = (400 * (1 - (np.arange(len(cost)) + 0.5) / len(cost))).astype(int)
        drawn = picture[lines, int((across(t) - 1.5 / 480) * picture.shape[1]), 3]
        errors += list(drawn - np.where(np.isinf(cost), 0, 255 - 215 * np.clip((cost - best) / (worst - best), 0, 1)))
    assert len(errors) > 200
    assert np.mean(np.abs(errors) < 3) > 0.9  # the best path is drawn over the rest

    column, t = wide[len(wide) // 2]
    cost = column.cost[model.rows]
    row = int(np.flatnonzero(np.isfinite(cost))[-1])
    readout = point_at(table, across(t), (row + 0.5) / len(cost))
    expect(readout).to_contain_text(f"8, row {row + 1} of {len(cost)}, at {column.t:.2f} s")
    assert float(re.search(r"cost (\S+)\. ", readout.text_content())[1]) == pytest.approx(cost[row], abs=1e-3)

    sign = 1 if spotter.legend.fires_above else -1
    traced = [(t, snapshot) for t, snapshot in moments if "8" in snapshot.traces]
    t, peak = max(traced, key=lambda moment: sign * (moment[1].traces["8"] - moment[1].threshold))
    trace = page.get_by_role("img", name="Traces")
    expect(point_at(trace, across(t + 1 / 60), 0.5)).to_contain_text(f"8: {peak.traces['8']:.3f}")
    thresholds = [snapshot.threshold for _, snapshot in moments]
    low, high = np.add([min(thresholds), max(thresholds)], spotter.legend.trace_range)
    picture = pixels(trace)
    y, x = int(len(picture) * (high - peak.traces["8"]) / (high - low)), int(picture.shape[1] * across(t))
    assert (np.abs(picture[y - 2 : y + 3, x - 2 : x + 3, :3] - [0x00, 0x9E, 0x73]).max(axis=2) < 25).any()


def test_two_methods_are_compared_paused_stepped_retuned_and_saved(visit, server):
    page = visit(server, "/inspect")
    page.get_by_label("Compare two methods").check()
    first, second = (page.get_by_role("region", name=f"{nth} method") for nth in ("First", "Second"))
    second.get_by_role("combobox", name="Method").select_option("cdpps")
    expect(second.get_by_text("cost for each model frame")).to_be_visible()
    draw(page, GRAFFITI["8"], speed=0.5)
    for lane in (first, second):
        expect(lane.get_by_role("list", name="Candidates")).to_contain_text("8 reported")

    press(page, "Pause")
    end = page.locator("#clock").text_content()
    for _ in range(3):
        press(page, "Step back")
    expect(page.locator("#clock")).not_to_have_text(end)
    expect(first.get_by_role("list", name="Candidates")).not_to_contain_text("8 reported")
    page.get_by_role("slider", name="Time", exact=True).press("End")
    expect(first.get_by_role("list", name="Candidates")).to_contain_text("8 reported")

    second.get_by_text("Parameters", exact=True).click()
    second.get_by_role("slider", name="Threshold").first.fill("0.005")
    expect(second.get_by_role("list", name="Candidates")).to_have_text("No candidates.")
    page.get_by_role("checkbox", name="3", exact=True).uncheck()
    expect(page.get_by_role("img", name="Table of 3")).to_have_count(0)

    with page.expect_download() as track:
        press(page, "Save track")
    assert np.ptp(parse_track(track.value.path().read_bytes()).seen().xy[:, 1]) == pytest.approx(0.32, abs=0.02)
    with page.expect_download() as picture:
        press(page, "Save picture")
    with Image.open(picture.value.path()) as saved:
        assert len(saved.getcolors(10**6)) > 100


def replay_of(tables, sensitivity):
    """Return a predicate for the request that replays so many tables at this sensitivity."""

    def matches(request):
        if not request.url.endswith("/api/replay"):
            return False
        lane = request.post_data_json["lane"]
        return len(lane["tables"]) == tables and lane["settings"]["sensitivity"] == sensitivity

    return matches


def test_what_a_video_ended_on_stays_through_other_tables_and_parameters(visit, server, tmp_path):
    api = server.api()
    api("POST", "/vocabularies", name="gloved", copy_of="digits")
    api("PATCH", "/vocabularies/1", tracking=TRACKING)
    frames = [gloved(sample, 240) for sample in Script().draw(GRAFFITI["5"], after=0).track]
    page = visit(server, "/inspect?vocabulary=gloved")
    expect(page.get_by_role("img", name="Table of 5")).to_be_attached()
    press(page, "Settings")
    page.get_by_label("Play a video").set_input_files(save_video(tmp_path / "five.webm", frames))
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    page.get_by_text("Parameters", exact=True).click()
    drop_a_table = page.get_by_role("checkbox", name="3", exact=True).uncheck
    raise_sensitivity = partial(page.get_by_role("slider", name="Sensitivity").fill, "0.2")
    for change, sensitivity in [(drop_a_table, 0), (raise_sensitivity, 0.2)]:
        # The replay that the video's end has started may still be under way, so the change's own is picked out.
        with page.expect_request(replay_of(tables=9, sensitivity=sensitivity)):
            change()
        expect(page.get_by_role("list", name="Candidates")).to_contain_text("5 reported")
        expect(page.get_by_role("list", name="Candidates")).not_to_contain_text("waiting")
        assert pixels(page.get_by_role("img", name="Table of 5"))[..., 3].any()
        assert pixels(page.get_by_role("img", name="Traces"))[..., 3].any()


def test_drawing_leads_back_from_a_file(visit, server, tmp_path):
    page = visit(server, "/inspect")
    expect(page.get_by_role("img", name="Table of 8")).to_be_attached()
    file = save_track(tmp_path / "a.csv", Script().draw(GRAFFITI["8"], after=1).track)
    chosen, candidates = page.get_by_label("Input", exact=True).locator(":checked"), page.get_by_label("Candidates")
    for digit in "23":
        page.get_by_label("Open a file").set_input_files(file)
        expect(chosen).to_have_text("The file")
        expect(candidates).to_contain_text("8 reported")
        draw(page, GRAFFITI[digit])
        expect(candidates).to_contain_text(f"{digit} reported")
        expect(chosen).to_contain_text("Live")


def test_a_reload_opens_the_input_that_was_on_screen(visit, server):
    page = visit(server, "/inspect")
    choice = page.get_by_label("Input", exact=True)
    choice.select_option("sample")
    expect(page).to_have_url(re.compile("recording=sample"))
    page.reload()
    expect(choice).to_have_value("sample")
    expect(page.locator("#clock")).to_have_text("8.00 s")
    choice.select_option("")
    expect(page).not_to_have_url(re.compile("recording"))


def test_one_click_plays_the_sample_and_the_charts_can_be_read(visit, server):
    page = visit(server, "/inspect?vocabulary=poses")
    page.get_by_role("combobox", name="Method").select_option("cdpps")
    press(page, "Play the sample")
    candidates = page.get_by_role("list", name="Candidates")
    expect(page.locator("#clock")).to_contain_text(" s")
    press(page, "Pause")
    page.get_by_role("slider", name="Time", exact=True).fill("130")
    expect(candidates).to_contain_text("8 reported")
    expect(candidates).to_contain_text("5 replaced by 8 (step 4a")
    expect(page.get_by_role("img", name="Time in seconds").last.locator("text")).to_have_text(list("01234"))
    expect(page.get_by_role("group", name="Key to the tables")).to_contain_text("pruned")
    lines = page.locator(".swatch path").evaluate_all("paths => paths.map((path) => path.outerHTML)")
    assert len(set(lines)) == len(lines) == 10

    with page.expect_request("**/api/replay") as replay:
        page.get_by_label("As in the paper").check()
    assert replay.value.post_data_json["lane"]["settings"]["containment"] == "listed"
    page.get_by_role("combobox", name="Method").select_option("hmm")
    expect(page.get_by_role("group", name="Key to the tables")).to_contain_text("not reached")
    expect(page.get_by_label("As in the paper", exact=True)).to_be_checked()
    page.get_by_text("Parameters", exact=True).click()
    page.get_by_label("Skips").check()
    expect(page.get_by_label("As in the paper", exact=True)).not_to_be_checked()


def test_keep_as_a_recording_keeps_one_however_often_it_is_clicked(visit, server):
    page = visit(server, "/inspect")
    expect(page.get_by_role("img", name="Table of 8")).to_be_attached()
    draw(page, GRAFFITI["1"])
    with answers_held(page, "/recordings") as held:
        click_twice(page.get_by_role("button", name="Keep as a recording"), 700)
    expect(page.get_by_role("button", name="Keep as a recording")).to_be_disabled()
    assert len(held) == len(server.api()("GET", "/recordings")) == 1


def test_a_click_picks_the_gloves_colour_and_the_mask_is_shown(visit, server, tmp_path):
    frame = np.full((480, 640, 3), 140, np.uint8)
    frame[200:280, 100:180] = 40, 30, 200
    page = visit(server, "/inspect", webcam=save_webcam(tmp_path / "glove.mjpeg", [frame] * 30))
    press(page, "Start camera")
    press(page, "Settings")
    page.get_by_role("combobox", name="Tracker").select_option("glove")
    expect(status(page)).to_contain_text("Click on the glove")
    picture = page.get_by_role("img", name="The hand and its trail")
    box = picture.bounding_box()
    picture.click(position={"x": box["width"] * 500 / 640, "y": box["height"] / 2})
    expect(status(page)).to_have_text("Following your hand.")
    page.get_by_label("Show the mask").check()
    eventually(lambda: pixels(picture)[10, 10].tolist() == [0, 0, 0, 166])
    shown = pixels(picture)
    assert shown[len(shown) * 27 // 50, shown.shape[1] * 480 // 640, 0] == 255
