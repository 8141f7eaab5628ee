"""Starting at login, and opening the app that has started so."""

import plistlib
import shlex
import subprocess
import sys
from unittest.mock import MagicMock

import pytest
import requests

from tests.support.harness import handspot
from tests.support.needs import program
from tests.support.services import free_port
from webapp import autostart
from webapp.config import Config


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    return tmp_path


def test_the_command_writes_a_sound_unit_whose_server_is_opened_and_undoes_it(home):
    data, port = home / 'my "100%" $data', free_port()
    assert "starts when you log in" in handspot("autostart", "on", "--data", data, "--port", port).stdout
    [link] = home.glob(".config/systemd/user/default.target.wants/*")
    verdict = subprocess.run([program("systemd-analyze"), "--user", "verify", link], capture_output=True, text=True)
    assert (verdict.returncode, verdict.stderr) == (0, "")
    assert "no handspot is running" in handspot("open", "--no-browser", "--data", data).stderr

    line = link.read_text().partition("ExecStart=")[2].partition("\n")[0]
    command = shlex.split(line.replace("%%", "%").replace("$$", "$"))
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd="/") as server:
        try:
            server.stdout.readline()
            address = handspot("open", "--no-browser", "--data", data).stdout.strip()
            assert [requests.get(address).status_code for _ in range(2)] == [200, 401]
            assert f":{port}/" in address
        finally:
            server.terminate()
    assert "doesn't start" in handspot("autostart", "off").stdout
    assert [file for file in (home / ".config").rglob("*") if not file.is_dir()] == []


def test_the_switch_needs_the_proof(app, rig):
    rig, stranger = rig("slides"), app.test_client()
    stranger.get("/", query_string={"token": rig.services.owner.token})
    assert stranger.put("/api/autostart", json={"on": True}).status_code == 403
    for on in (True, False):
        rig.api("PUT", "/autostart", on=on)
        assert rig.api("GET", "/autostart") == {"on": on, "offered": True}


def test_on_macos_it_is_a_launch_agent(home, monkeypatch):
    monkeypatch.setattr(autostart, "sys", MagicMock(platform="darwin", executable="/a b/python"))
    autostart.set_autostart(True, Config(home / "data"), 9000)
    [file] = home.glob("Library/LaunchAgents/*.plist")
    agent = plistlib.loads(file.read_bytes())
    assert (agent["Label"], agent["RunAtLoad"], agent["ProgramArguments"][0]) == (file.stem, True, "/a b/python")
    autostart.set_autostart(False, Config(home / "data"), 9000)
    assert not file.exists()


def test_on_windows_it_is_a_value_of_the_run_key_that_opens_no_console(home, monkeypatch):
    monkeypatch.setattr(autostart, "sys", MagicMock(platform="win32", executable="/a b/python.exe"))
    monkeypatch.setitem(sys.modules, "winreg", registry := MagicMock())
    for on in (True, False):
        autostart.set_autostart(on, Config(home / "data"), 9000)
    assert registry.SetValueEx.call_args.args[-1].startswith('"/a b/pythonw.exe" -P -m webapp --no-browser --port 9000')
    assert registry.DeleteValue.call_args.args[1] == registry.SetValueEx.call_args.args[1]
