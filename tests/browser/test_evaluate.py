import numpy as np
import pytest
from playwright.sync_api import expect

from spotting import evaluate, load, sample_recording
from spotting.formats.labels import parse_labels
from spotting.formats.tracks import read_samples
from spotting.vocabulary.starters.strokes import SLIDES
from tests.support.harness import save_track
from tests.support.motion import GRAFFITI, Script, slide_gestures
from tests.support.sprite import film, save_video
from tests.support.user import choose, draw, press, settled
from webapp.wire import rows_of

HAS_INK = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"


def figure(page, title):
    return page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=title, exact=True)).get_by_role("cell")


def test_a_prompted_recording_outlives_a_failed_save_and_a_refused_label_and_is_evaluated(visit, server):
    page = visit(server, "/evaluate?vocabulary=slides")
    expect(page.get_by_text("None of your own yet")).to_be_visible()
    page.get_by_label("Times to make each gesture").fill("1")
    press(page, "Prompt me")
    expect(page.get_by_text("Fill the box")).to_be_visible()
    assert page.get_by_role("img", name="The hand and its trail").evaluate(HAS_INK)
    page.route("**/api/recordings", lambda route: route.abort() if route.request.method == "POST" else route.fallback())
    for left in range(5, 0, -1):
        expect(page.get_by_text(f"{left} to go")).to_be_visible()
        draw(page, SLIDES[page.locator("#wanted").text_content()][0])
    expect(page.get_by_text("Your recording isn't saved yet")).to_be_visible()
    with page.expect_download(lambda file: file.suggested_filename == "recording.labels.csv") as saved:
        press(page, "Save as a file")
    assert len(parse_labels(saved.value.path().read_bytes())) == 5
    page.unroute("**/api/recordings")
    press(page, "Try again")
    expect(page.get_by_text("5 labels")).to_be_visible()

    press(page, "Labels")
    start = page.get_by_label("Start", exact=True)
    before = start.input_value()
    for typed, refusal in [("999", "must end after it starts"), ("", "a time in seconds")]:
        start.fill(typed)
        page.keyboard.press("Tab")
        expect(page.get_by_role("alert")).to_contain_text(refusal)
        expect(start).to_have_value(before)
    gesture = page.get_by_role("combobox", name="Gesture")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        gesture.select_option("next" if gesture.input_value() != "next" else "last")
    for method in ["cdp", "cdpp", "hmm"]:
        page.get_by_label(method, exact=True).uncheck()
    press(page, "Evaluate")
    expect(figure(page, "correct (Lee and Kim)")).to_have_text(["4", "4"])
    expect(figure(page, "substitutions")).to_have_text(["1", "1"])
    expect(page.get_by_role("group", name="Confusions of shape").locator(".wrong", has_text="1")).to_have_count(1)
    expect(page.get_by_role("img", name="Errors of cdpps")).to_have_js_property("naturalWidth", 840)
    outcome = page.get_by_role("region", name="Results")
    page.get_by_label("5 labels").uncheck()
    expect(outcome).to_be_hidden()
    page.get_by_label("5 labels").check()
    expect(outcome).to_be_visible()
    choose(page, "digits")
    expect(outcome).to_be_hidden()


def test_files_become_a_recording_whose_labels_are_dragged(visit, server, tmp_path):
    track = Script().draw(GRAFFITI["3"], before=1, after=4).track
    (tmp_path / "a.labels.csv").write_text("Gesture;Start;End\n3;1,0;2,0\n")
    page = visit(server, "/evaluate")
    page.get_by_label("Add from files").set_input_files(
        [save_track(tmp_path / "a.csv", track), tmp_path / "a.labels.csv"]
    )
    press(page, "Labels")
    timeline = page.get_by_role("img", name="through time")
    scale = timeline.bounding_box()["width"] / track.duration
    for start, end in [(2, 2.6), (4, 5)]:
        with page.expect_response(lambda response: response.request.method == "PATCH"):
            places = {"source_position": {"x": start * scale, "y": 40}, "target_position": {"x": end * scale, "y": 40}}
            timeline.drag_to(timeline, **places)
    page.reload()
    press(page, "Labels")
    with page.expect_download() as saved:
        press(page, "Save labels")
    spans = [label[1:] for label in parse_labels(saved.value.path().read_bytes())]
    assert spans == [pytest.approx(span, abs=0.02) for span in [(1, 2.6), (4, 5)]]
    page.get_by_role("listitem").filter(has_text="2 labels").get_by_role("link", name="Inspect").click()
    expect(page.get_by_role("combobox", name="Input").locator(":checked")).to_have_text("a")


def test_a_label_that_is_no_gesture_is_pointed_out(visit, server):
    samples, labels = rows_of(Script().draw(SLIDES["next"][0], after=2).track), [["next", 0.4, 1], ["Next", 2, 3]]
    server.api()("POST", "/recordings", name="a", samples=samples, labels=labels)
    page = visit(server, "/evaluate?vocabulary=slides")
    expect(page.get_by_role("checkbox", name="slides has no gesture named “Next”")).to_be_checked()
    press(page, "Evaluate")
    expect(page.get_by_role("alert")).to_contain_text("no gesture named 'Next'")


def test_the_first_click_grades_the_sample_and_a_saved_sensitivity_counts(visit, server):
    def f1_at(sensitivity):
        return f"{evaluate(load('digits'), [sample_recording()], 'cdp', {'sensitivity': sensitivity})['f1']:.3f}"

    api = server.api()
    api("POST", "/vocabularies", name="mine", copy_of="digits")
    api("POST", "/recordings", name="unlabelled", samples=rows_of(Script().draw(GRAFFITI["3"], after=1).track))
    page = visit(server, "/evaluate?vocabulary=mine")
    expect(page.get_by_role("checkbox", name="unlabelled")).not_to_be_checked()
    for method in ["shape", "cdpp", "cdpps", "hmm"]:
        page.get_by_label(method, exact=True).uncheck()
    page.get_by_label("also as in the papers").check()
    press(page, "Evaluate")
    expect(page.get_by_role("group", name="Figures").get_by_role("columnheader")).to_have_text(["cdp", "cdp, paper"])
    expect(figure(page, "F1").first).to_have_text(f1_at(0))
    settled(page)

    api("PATCH", "/vocabularies/1", sensitivity=1)
    expect(page.get_by_role("region", name="Results")).to_be_hidden()
    press(page, "Evaluate")
    expect(figure(page, "F1").first).to_have_text(f1_at(1))
    assert f1_at(0) != f1_at(1)
    settled(page)


def test_a_busy_page_drops_no_frame_of_a_video(visit, server, tmp_path):
    video = save_video(tmp_path / "a.webm", film(slide_gestures("next")))
    page = visit(server, "/evaluate")
    page.get_by_label("Add from files").set_input_files({"name": "b.mp4", "mimeType": "video/mp4", "buffer": b"no"})
    expect(page.get_by_role("alert")).to_contain_text("b.mp4 can't be used")
    page.evaluate("setInterval(() => { for (const end = Date.now() + 80; Date.now() < end; ); }, 100)")
    page.get_by_label("Add from files").set_input_files(video)
    expect(page.get_by_text("0 labels")).to_be_visible(timeout=60_000)
    expected = [sample[:3] for sample in read_samples(video)]
    np.testing.assert_allclose(
        np.array([row[:3] for row in server.api()("GET", "/recordings/1")["samples"]], float), expected, atol=0.005
    )
