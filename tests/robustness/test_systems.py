"""What differs between systems: letter case, patterns, consoles, processes and open files."""

import os
import socket
import subprocess
import sys
import tomllib

import pytest

from slash_lsp.catalog.files import file_key
from slash_lsp.formats.toml import located_fields
from slash_lsp.pipeline.processes import supervise
from slash_lsp.server.watcher import Event, missed_events

A = ".claude/commands/Review.md"


def test_a_key_keeps_the_spelling_on_disk(box):
    path = str(box.write({A: "A"}).path(A))
    spellings = [each for each in (path, path.lower(), path.upper()) if os.path.exists(each)]
    assert {file_key(each) for each in spellings} == {path}


def test_check_expands_a_pattern(box, cli):
    box.write({A: "A", ".claude/commands/b.md": "B"})
    assert cli("check", ".claude/commands/*.md").out.startswith("Checked 2 files")
    assert cli("check", "*.nothing").status == 2


def test_output_is_utf_8_under_a_legacy_code_page(box):
    box.write({".xcsh/commands/a.md": "é 😀\r\nb"})
    command = [sys.executable, "-m", "slash_lsp", "expand", "/a"]
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    done = subprocess.run(command, input=b"", capture_output=True, env=environment)
    assert done.stdout.decode().rstrip("\n") == "é 😀\nb"


@pytest.mark.skipif(os.name != "nt", reason="only Windows has console code pages")
@pytest.mark.parametrize("page", [437, 932])
def test_a_console_with_a_legacy_code_page_shows_the_text_and_pipes_utf_8(box, page):
    box.write({".xcsh/commands/é.md": "é Ж $1"})
    program = f"""
import ctypes, msvcrt, os, subprocess, sys
kernel = ctypes.windll.kernel32
assert kernel.SetConsoleOutputCP({page}) and kernel.SetConsoleCP({page})
command = [sys.executable, "-m", "slash_lsp", "expand", "/é ß"]
console = os.open("CONOUT$", os.O_RDWR)
subprocess.run(command, input=b"", stdout=console, stderr=console, check=True)
shown, handle = ctypes.create_unicode_buffer(80), msvcrt.get_osfhandle(console)
kernel.ReadConsoleOutputCharacterW(handle, shown, 79, 0, ctypes.byref(ctypes.c_ulong()))
piped = subprocess.run(command, input=b"", capture_output=True).stdout
open("seen", "wb").write(shown.value.strip().encode() + b"|" + piped)"""
    command, own_console = [sys.executable, "-c", program], subprocess.CREATE_NO_WINDOW
    done = subprocess.run(command, input=b"", capture_output=True, creationflags=own_console)
    assert done.returncode == 0, done.stderr
    assert box.path("seen").read_bytes().decode() == "é Ж ß|é Ж ß\n"


def test_a_script_leaves_no_process_behind(box):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        child = (
            f"import socket, time; s = socket.create_connection({listener.getsockname()}); "
            "print(flush=True); time.sleep(300)"
        )
        start = "import subprocess, sys; p = subprocess.Popen(sys.argv[1:], stdout=-1)"
        command = [sys.executable, "-c", f"{start}; p.stdout.read(1)", sys.executable, "-c", child]
        assert supervise(command, str(box.project), None) == 0
        with listener.accept()[0] as connection:
            connection.settimeout(30)
            try:
                rest = connection.recv(1)
            except ConnectionResetError:
                rest = b""
    assert rest == b""


def test_fixing_a_file_that_is_open_fixes_it_or_says_why_not(box, cli):
    before = "---\ndescripton: d\n---\nA"
    with box.write({A: before}).path(A).open():
        run = cli("check", "--fix", "--host", "claude")
    is_refused = "was left as it is" in run.err
    assert is_refused == (os.name == "nt") == bool(run.status)
    assert box.path(A).read_text() == (before if is_refused else before.replace("ton", "tion"))
    assert os.listdir(box.path(A).parent) == ["Review.md"]


def test_polling_sees_two_writes_within_a_second(box):
    path = box.write({A: "A"}).path(A)
    for text, nanoseconds in (("B", 10**18), ("C", 10**18 + 10**6)):
        project, edit = box.snapshot(), Event(file_key(str(path)), is_edit=True)
        assert edit not in missed_events(project, ())
        path.write_text(text)
        os.utime(path, ns=(nanoseconds, nanoseconds))
        assert edit in missed_events(project, ())


@pytest.mark.parametrize("host", ["opencode", "codex"])
def test_an_environment_inside_a_skill_is_not_watched(box, host):
    box.host, skill = host, ".agents/skills/s"
    folders = (".venv", "venv", "node_modules")
    box.write({f"{skill}/{name}/lib/{n}/a.py": "" for name in folders for n in range(20)})
    box.write({f"{skill}/venv/pyvenv.cfg": ""})
    box.write({f"{skill}/SKILL.md": "---\nname: s\ndescription: d\n---\n"})
    assert {box.short(path) for path in box.snapshot().footprint.directories} == {
        ".agents/skills",
        skill,
    }


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file sizes")
def test_an_init_that_cannot_write_leaves_nothing(box):
    import resource

    run = subprocess.run(
        [sys.executable, "-B", "-m", "slash_lsp", "init"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        capture_output=True,
    )
    assert (run.returncode, b".slash-lsp.toml: File too large" in run.stderr) == (1, True)
    assert os.listdir(box.project) == []


def test_init_in_a_subfolder_says_what_it_hides(box, cli):
    box.write({".git/HEAD": "", ".slash-lsp.toml": 'host = "claude"', "web/a.txt": ""})
    assert ".slash-lsp.toml, none of whose settings apply" in cli("init", "--cwd", "web").err


@pytest.mark.parametrize(
    "text",
    [
        'a = 1\nprompt = """\nx "y" \'z\'""""\nb = "c"',
        "prompt = '''\n\\n'''''",
        '[t]\nprompt = """x"""',
        'prompt = """a\\n"""\nb = """c"""',
    ],
)
def test_the_short_cut_for_long_strings_agrees_with_tomllib(text):
    assert {key: field.value for key, field in located_fields(text).items()} == tomllib.loads(text)
