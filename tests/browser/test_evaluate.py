import pytest
from playwright.sync_api import expect

from spotting.formats.labels import parse_labels
from spotting.vocabulary.starters.strokes import SLIDES
from tests.support.harness import save_track
from tests.support.motion import GRAFFITI, Script
from tests.support.user import choose, draw, press
from webapp.wire import rows_of


def figure(page, title):
    return page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=title, exact=True)).get_by_role("cell")


def test_a_prompted_recording_is_relabelled_and_evaluated(visit, server):
    page = visit(server, "/evaluate?vocabulary=slides")
    expect(page.get_by_text("None yet")).to_be_visible()
    page.get_by_label("Times to draw each gesture").fill("1")
    press(page, "Prompt me")
    for left in range(5, 0, -1):
        expect(page.get_by_text(f"{left} to go")).to_be_visible()
        draw(page, SLIDES[page.locator("#wanted").text_content()][0])
    expect(page.get_by_text("5 labels")).to_be_visible()

    press(page, "Labels")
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
    choose(page, "digits")
    expect(page.get_by_role("region", name="Results")).to_be_hidden()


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
    page.get_by_role("link", name="Inspect").last.click()
    expect(page.get_by_role("combobox", name="Input").locator(":checked")).to_have_text("a")


def test_a_label_that_is_no_gesture_is_pointed_out(visit, server):
    samples, labels = rows_of(Script().draw(SLIDES["next"][0], after=2).track), [["next", 0.4, 1], ["Next", 2, 3]]
    server.api()("POST", "/recordings", name="a", samples=samples, labels=labels)
    page = visit(server, "/evaluate?vocabulary=slides")
    expect(page.get_by_role("checkbox", name="slides has no gesture named “Next”")).to_be_checked()
    press(page, "Evaluate")
    expect(page.get_by_role("alert")).to_contain_text("no gesture named 'Next'")
