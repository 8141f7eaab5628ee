"""The app as a class uses it: over HTTPS, directly and behind nginx."""

from contextlib import ExitStack

import pytest
import requests
from playwright.sync_api import expect

from tests.support import services
from tests.support.harness import FAKE_CAMERA, PASSWORD, Server, add_users
from tests.support.motion import GRAFFITI
from tests.support.needs import ROOT, program
from tests.support.user import chosen, draw, logged, press, serious_barriers, status


def nginx(folder, server, certificate, key):
    """With the `location` block that the manual gives."""
    manual, port = (ROOT / "docs/serving.md").read_text(encoding="utf-8"), services.free_port()
    location = manual.split("```nginx\n")[1].split("```")[0].replace("8765", str(server.port))
    scratch = " ".join(f"{kind}_temp_path {folder};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch} server {{"
        f"listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key}; {location} }} }}"
    )
    return services.Service(port, program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf")


def sign_in(page, password=PASSWORD, name="student"):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")


@pytest.mark.parametrize("proxied", [False, True], ids=["its own certificate", "behind nginx"])
def test_a_student_signs_in_works_waits_for_room_and_signs_out(visit, tmp_path, proxied):
    add_users(tmp_path / "data", "student")
    certificate, key = services.certificate(tmp_path)
    options = ["--proxy"] if proxied else ["--accounts", "--certificate", certificate, "--key", key]
    with ExitStack() as stack:
        server = stack.enter_context(Server(tmp_path / "data", "--cameras", 1, *options))
        if proxied:
            (folder := tmp_path / "nginx").mkdir()
            server.url = server.origin = (
                f"https://127.0.0.1:{stack.enter_context(nginx(folder, server, certificate, key)).port}"
            )
        page = visit(server, "/?vocabulary=digits", arguments=FAKE_CAMERA, ignore_https_errors=True)
        sign_in(page, "wrong")
        expect(page.get_by_text("don't match")).to_be_visible()
        assert serious_barriers(page) == []
        sign_in(page)
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
        expect(page.get_by_role("img", name="How to make 3")).to_be_visible()
        page.get_by_label("Sensitivity").fill("0.1")
        expect(chosen(page)).to_have_text("my digits")
        draw(page, GRAFFITI["3"])
        assert logged(page, 1) == ["3"]

        press(page, "Start camera")
        expect(status(page)).to_contain_text("No hand in view")
        other = page.context.new_page()
        other.goto(server.origin)
        press(other, "Start camera")
        expect(status(other)).to_contain_text("The server is full")
        assert requests.get(f"{server.origin}/health", verify=certificate).json()["cameras"] == 1
        press(page, "Stop")
        expect(status(other)).to_contain_text("No hand in view")

        page.get_by_role("link", name="Account").click()
        expect(page.get_by_text("Signed in as student")).to_be_visible()
        page.get_by_label("Present password").fill("wrong")
        page.get_by_label("New password").fill(PASSWORD)
        press(page, "Change password")
        expect(page.locator(".field", has_text="Present password")).to_contain_text("not your present password")
        assert serious_barriers(page) == []
        page.get_by_label("Your password, to download").fill("wrong")
        press(page, "Download everything")
        expect(page.locator(".field", has_text="to download")).to_contain_text("not your password")
        page.get_by_label("Your password, to download").fill(PASSWORD)
        with page.expect_download() as download:
            press(page, "Download everything")
        page.get_by_label("Restore a download").set_input_files(download.value.path())
        expect(page.get_by_role("status", name="Restored")).to_have_text("There already: my digits.")
        press(page, "Sign out")
        expect(status(other)).to_contain_text("signed out")
