"""Installing the server from the `.vsix`, and each way that the server fails, in real VS Code.

The tests share one window, which starts with no server, no uv and no Python, and they run in order.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors.servers import write_wrappers
from tests.editors.vscode import CODE_SERVER, VSIX, launch, text_of, wait_for
from tests.sandbox import Sandbox, script

UV = Path(sys.executable).with_name("uv")
PYTHON = Path(sys.executable).resolve()
IMPOSTOR = '#!/bin/sh\n: > "{ROOT}/impostor-ran"\n'
IMPOSTOR_MODULE = 'open("{ROOT}/impostor-ran", "w")\n'
IMPOSTORS = ["tools/uv", "tools/python3", "uv", "python3", "slash-lsp"]
UNREADABLE = "Any installer that reads this file fails.\n"
# Longer than the silence after which a server counts as hung.
SLOW_SCRIPT = 'return new Promise((done) => setTimeout(() => done("Done at last."), 9000));'

PROJECT = {
    ".xcsh/commands/greet.md": "Say hello to $1.\n",
    ".xcsh/commands/go/index.js": script(SLOW_SCRIPT),
    # The workspace tries each way of choosing what is installed, and with what.
    ".vscode/settings.json": json.dumps(
        {
            "slash": {"serverPath": "{ROOT}/project/slash-lsp"},
            "slash.serverPath": "{ROOT}/project/slash-lsp",
            "python.defaultInterpreterPath": "{ROOT}/project/python3",
        }
    ),
    ".python-version": "2.7\n",
    "uv.toml": UNREADABLE,
    "/uv.toml": UNREADABLE,  # A workspace can hold the extension's storage, as this folder does.
    "pip.conf": UNREADABLE,
    **dict.fromkeys(["pip.py", "venv.py", "ensurepip.py"], IMPOSTOR_MODULE),
    **dict.fromkeys(IMPOSTORS, IMPOSTOR),
}


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("install")).write(PROJECT)
    write_wrappers(box)
    for name in IMPOSTORS:
        box.path(name).chmod(0o755)
    box.write({"/bin/node": {"symlink": CODE_SERVER[0]}})
    box.write({"/data/Machine/settings.json": '{"slash.trustScripts": true}'})
    download_dependencies(box)
    path = os.pathsep.join([".", str(box.path("tools")), str(box.path("/bin"))])
    variables = {"PIP_CONFIG_FILE": "pip.conf", "UV_PYTHON_DOWNLOADS": "never"}
    variables["UV_HTTP_RETRIES"] = "0"
    with launch(box, path=path, trusted=True, variables=variables) as window:
        yield window


@pytest.fixture(autouse=True)
def screenshot(code, request):
    yield
    code.page.screenshot(path=code.box.path(f"/{request.node.name}.png"))


@pytest.fixture
def offline(code):
    """Points the user's configuration at a socket that refuses connections, and yields it."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        pip = f"index-url = {url}\nextra-index-url = {url}\nfind-links = {url}"
        configure(code.box, pip=pip, uv=f'index-url = "{url}"')
        yield closed


def download_dependencies(box):
    """Fill a folder from the machine's package index, so that VS Code needs no network."""
    with zipfile.ZipFile(VSIX) as package:
        (name,) = [name for name in package.namelist() if name.endswith(".whl")]
        wheel = package.extract(name, box.path("/unpacked"))
    command = [sys.executable, "-m", "pip", "download", "--dest", box.path("/wheels"), wheel]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    box.path(f"/wheels/{Path(wheel).name}").unlink()


def configure(box, *, pip, uv):
    box.write({"~/.config/pip/pip.conf": f"[global]\n{pip}\n", "~/.config/uv/uv.toml": uv})


def go_online(box):
    configure(
        box,
        pip="no-index = true\nfind-links = {ROOT}/wheels",
        uv='no-index = true\nfind-links = ["{ROOT}/wheels"]',
    )


def copies(box):
    return set(box.path("/data").glob("User/globalStorage/*/servers/*"))


def installer_of(copy):
    (record,) = copy.glob("lib/*/site-packages/slash_lsp-*.dist-info/INSTALLER")
    return record.read_text().strip()


def rebuild_wheel(box, name):
    """Change the extension's wheel but not its version, so that importing it creates `name`."""
    (wheel,) = box.path("/extensions").glob("*/dist/server/*.whl")
    with zipfile.ZipFile(wheel) as old:
        files = {member: old.read(member) for member in old.namelist()}
    files["slash_lsp/__init__.py"] += f"\nopen({str(box.path(name))!r}, 'w').close()\n".encode()
    with zipfile.ZipFile(wheel, "w") as new:
        for member, content in files.items():
            new.writestr(member, content)


def only_message(code, text):
    """Return the notification with this text, having checked that there is no other."""
    message = code.notifications.filter(has_text=text)
    expect(message).to_be_visible()
    # Not `expect`, which would wait for a second notification to hide itself.
    code.page.wait_for_timeout(500)
    assert len(shown := code.notifications.all_inner_texts()) == 1, shown
    return message


def answer(code, text, button):
    only_message(code, text).get_by_role("button", name=button, exact=True).click()


def set_path(code, text, path):
    answer(code, text, "Set Path")
    expect(code.page.get_by_text("The absolute path of slash-lsp").first).to_be_visible()
    code.answer(str(path))


def check_that_it_expands(code):
    expect(code.host).to_have_text("Slash: xcsh")
    code.new_chat_buffer("/greet Ada")
    code.run("Slash: Expand in Place")
    expect(text_of(code.editor)).to_have_text("Say hello to Ada.")


def server_ids(box):
    return [int(line) for line in box.path("/server-ids").read_text().split()]


def test_with_neither_uv_nor_python_one_message_says_what_to_install(code):
    only_message(code, "needs uv, or Python 3.11 or later")


def test_a_python_that_is_too_old_does_not_count(code):
    pretend = "import sys, ensurepip; sys.version_info = (3, 10, 0)"
    code.box.write({"/bin/python3": f'#!/bin/sh\nexec "{PYTHON}" -I -c "{pretend}; $3"\n'})
    code.box.path("/bin/python3").chmod(0o755)
    answer(code, "needs uv", "Try Again")
    code.page.wait_for_timeout(1000)  # The first message is still fading.
    only_message(code, "needs uv, or Python 3.11 or later")


def test_nothing_is_installed_before_the_user_agrees(code):
    code.box.write({"/bin/python3.11": {"symlink": PYTHON}})
    answer(code, "needs uv", "Try Again")
    only_message(code, "The extension can install it")
    assert not copies(code.box)


def test_offline_one_message_says_what_is_missing(code, offline):
    answer(code, "The extension can install it", "Install")
    only_message(code, "dependencies could not be installed. Check your connection")
    assert not copies(code.box)


def test_one_click_installs_with_python_and_shows_progress(code):
    go_online(code.box)
    answer(code, "dependencies could not be installed", "Install")
    progress = code.notifications.filter(has_text="Installing the slash-lsp server")
    expect(progress).to_contain_text("getting its dependencies with pip")
    check_that_it_expands(code)
    assert [installer_of(copy) for copy in copies(code.box)] == ["pip"]
    expect(code.notifications).to_have_count(0)


def test_a_stalled_upgrade_can_be_cancelled(code, offline):
    offline.listen()
    code.box.write({"/bin/uv": {"symlink": UV}})
    rebuild_wheel(code.box, "/upgrade-ran")
    before = copies(code.box)
    code.run("Slash: Restart Server")
    answer(code, "Upgrading the slash-lsp server: getting its dependencies with uv", "Cancel")
    check_that_it_expands(code)
    assert copies(code.box) == before


def test_a_failed_upgrade_keeps_the_previous_server(code, offline):
    code.run("Slash: Restart Server")
    only_message(code, "the previous server is used")
    check_that_it_expands(code)
    assert not code.box.path("/upgrade-ran").exists()


def test_a_new_wheel_with_the_same_version_is_installed_by_uv_unasked(code):
    go_online(code.box)
    before = copies(code.box)
    code.reset()
    code.page.reload()
    wait_for(code.box.path("/upgrade-ran").exists, "the new server to run")
    check_that_it_expands(code)
    assert [installer_of(copy) for copy in copies(code.box) - before] == ["uv"]


def test_a_broken_copy_is_reinstalled_and_old_copies_are_removed(code):
    (broken,) = [copy for copy in copies(code.box) if installer_of(copy) == "uv"]
    (broken / "bin/python").unlink()  # As when the Python that it links to is removed.
    code.run("Slash: Restart Server")
    answer(code, "copy of the slash-lsp server did not start", "Reinstall")
    check_that_it_expands(code)
    assert [installer_of(copy) for copy in copies(code.box)] == ["uv", "uv"]


def test_a_copy_that_lacks_a_dependency_is_reinstalled_from_the_palette(code):
    for copy in copies(code.box):
        shutil.rmtree(next(copy.glob("lib/*/site-packages/pyromark")))
    code.run("Slash: Restart Server")
    expect(
        only_message(code, "Reinstall it").get_by_role("button", name="Reinstall")
    ).to_be_visible()
    code.run("Slash: Reinstall Server")
    check_that_it_expands(code)
    expect(code.notifications).to_have_count(0)


def test_a_failed_reinstallation_keeps_the_server_that_works(code, offline):
    code.run("Slash: Reinstall Server")
    only_message(code, "the previous server is used")
    check_that_it_expands(code)


def test_the_workspace_had_no_part_in_any_installation(code):
    assert copies(code.box)
    assert not code.box.path("/impostor-ran").exists()


def test_a_wrong_path_gets_one_message_and_set_path_works_in_a_remote_window(code):
    settings = code.box.path("/data/Machine/settings.json")
    settings.write_text(json.dumps({"slash.trustScripts": True, "slash.serverPath": "slash-lsp"}))
    set_path(code, "slash.serverPath is not the absolute path of a program", "no/such/program")
    expect(code.page.get_by_text("This is not the absolute path").first).to_be_visible()
    code.answer(str(code.box.path("/servers/exiting")))
    wait_for(lambda: "/servers/exiting" in settings.read_text(), "the remote's settings")


def test_a_server_that_exits_or_cannot_be_run_gets_one_message(code):
    set_path(code, "exiting did not start. Reinstall it", code.box.path("/servers/orphaned"))
    set_path(code, "orphaned did not start. Reinstall it", code.box.path("/servers/tracked"))
    check_that_it_expands(code)


def test_five_crashes_get_one_message(code):
    for crash in range(5):
        wait_for(lambda crash=crash: len(server_ids(code.box)) > crash, "a new server")
        code.type_over(code.editor, "/greet Ada")
        code.keyboard.press("Alt+/")
        expect(text_of(code.editor)).to_have_text("Say hello to Ada.")
        assert code.notifications.count() == 0
        os.kill(server_ids(code.box)[-1], signal.SIGKILL)
    only_message(code, "keeps crashing")
    assert len(server_ids(code.box)) == 5
    expect(code.host).to_have_text("Slash: stopped")
    answer(code, "keeps crashing", "Restart")
    check_that_it_expands(code)


def test_a_slow_script_is_not_taken_for_a_hung_server(code):
    code.new_chat_buffer("/go on")
    code.run("Slash: Expand in Place")
    expect(text_of(code.editor)).to_have_text("Done at last.")


def test_a_hung_server_is_reported_and_chat_keeps_its_own_completions(code):
    ours = code.suggestions.filter(has_text="/greet")
    chats_own = code.suggestions.filter(has_text="/clear")
    code.retry(lambda: code.type_over(code.chat, "/gre"), ours)
    server = server_ids(code.box)[-1]
    os.kill(server, signal.SIGSTOP)
    code.retry(lambda: code.type_over(code.chat, "/cle"), chats_own)
    code.type_over(code.chat, "/greet Ada")
    code.keyboard.press("Alt+/")
    only_message(code, 'not responding. Run "Slash: Restart Server"')
    expect(text_of(code.chat)).to_have_text("/greet Ada")
    expect(code.host).to_have_text("Slash: stopped")

    code.run("Slash: Restart Server")
    wait_for(lambda: server_ids(code.box)[-1] != server, "a new server")
    code.run("Slash: Expand in Chat Input")
    expect(text_of(code.chat)).to_have_text("Say hello to Ada.")
    wait_for(lambda: not Path(f"/proc/{server}").exists(), "the hung server to be ended")
