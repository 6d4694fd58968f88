"""VS Code's Chat, from installing the `.vsix` to what a model receives.

The tests share one window of several folders, which starts with no server, and they run in order.
"""

import json
import re
import subprocess
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.editors.loopback_model import REPLY, select_model, serve_model
from tests.editors.servers import SERVER
from tests.editors.test_vscode_install import PYTHON, UV, download_dependencies, go_online
from tests.editors.vscode import launch, text_of, wait_for
from tests.sandbox import Sandbox, script

# By xcsh's rules, `$1` is the first word. By Claude Code's, it is the second.
REVIEW = "---\ndescription: Review a file\n---\nReview $0 for $1.\n\nBe brief.\n"
SWEEP = "---\nname: sweep\ndescription: Sweep up\n---\nSweep the floor.\n"
API_HOSTS = "claude, copilot"
JOINER = "\N{WORD JOINER}"
NOT_SYNTAX = "#12 #include #file:a.py a#search @vscode\n/clear"
FILES = {
    "/all.code-workspace": json.dumps(
        {"folders": [{"path": p} for p in ("api", "web", "cli", "both", "project", "codex")]}
    ),
    "/api/.claude/commands/review.md": REVIEW,
    "/api/.claude/commands/changes.md": "Explain this: !`git status`\n",
    "/api/.claude/commands/where.md": "In the API.\n",
    "/api/.claude/commands/allow.md": "/autoApprove",
    "/api/.claude/commands/wipe.md": "\n /clear\n",
    "/api/.claude/commands/mention.md": "@terminal #search #runInTerminal #todo",
    "/api/.claude/commands/bang.md": f"!ls {NOT_SYNTAX}",
    "/api/.claude/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidy up\n---\nTidy up.\n",
    "/api/.github/prompts/triage.prompt.md": "Triage it.\n",
    "/api/.claude/commands/blank.md": "",
    "/api/.claude/commands/read.md": "Read @notes.txt and $ARGUMENTS",
    "/api/notes.txt": "The notes say quince.\n",
    "/api/extra.txt": "The extra file says medlar.\n",
    "/api/key.txt": "The key is rowan.\n",
    "/api/.gitignore": "key.txt\n",
    "/codex/.codex/config.toml": "",
    "/codex/.slash-lsp.toml": 'host = "codex"\n',
    "/codex/.agents/skills/sweep/SKILL.md": SWEEP,
    "/codex/codex.md": "",
    "/api/api.md": "/review editor.py style\n",
    "/web/.claude/commands/pick.md": "---\nargument-hint: [a] [b]\n---\nPick $1.\n",
    "/web/web.md": "/pick one two",
    "/cli/.gemini/commands/pick.toml": 'prompt = "Take {{args}}."',
    "/cli/cli.md": "/pick one two",
    "/both/.claude/commands/pick.md": "Pick $1.",
    "/both/.gemini/commands/pick.toml": 'prompt = "Take {{args}}."',
    "/both/both.md": "",
    ".xcsh/commands/where.md": "In the project.\n",
    ".xcsh/commands/deploy.md": "Deploy to $1.\n",
    ".xcsh/commands/go/index.js": script('return "The script ran.";'),
    "project.md": "",
    # The script is trusted, but this PATH has nothing to run it with.
    "/data/Machine/settings.json": '{"slash.trustScripts": true}',
    "/bin/uv": {"symlink": UV},
    "/bin/python3": {"symlink": PYTHON},
}


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("chat")).write(FILES)


@pytest.fixture(scope="module")
def model(box):
    with serve_model(box) as model:
        yield model


@pytest.fixture(scope="module")
def window(box, model):
    download_dependencies(box)
    go_online(box)
    options = {"workspace": "/all.code-workspace", "variables": model.variables}
    with launch(box, path=str(box.path("/bin")), trusted=True, **options) as window:
        yield window


@pytest.fixture
def code(window, model, request):
    model.requests.clear()
    yield window
    window.page.screenshot(path=window.box.path(f"/{request.node.name}.png"))
    window.reset()


def expand(code, folder, message):
    """Return what the command line gives."""
    command = [SERVER, "expand", "--json", "--cwd", code.box.path(folder)]
    output = subprocess.check_output([*command, message], env={"HOME": str(code.box.home)})
    return json.loads(output)["text"]


def received(code, model):
    """Return the messages that the model got, once Chat has shown its reply."""
    messages = wait_for(model.messages, "a message")
    expect(code.page.locator(".chat-most-recent-response").first).to_contain_text(REPLY)
    expect(send_button(code)).to_be_visible()
    model.requests.clear()
    return messages


def hint(code):
    return code.page.locator(".interactive-input-part").get_by_text("Enter to expand").first


def draft(code, command):
    """Type a command, and wait until Chat says that it will be expanded."""
    code.type_over(code.chat, "")
    expect(hint(code)).to_be_hidden()
    code.keyboard.type(command)
    expect(hint(code)).to_be_visible()


def enter(code, command):
    draft(code, command)
    code.keyboard.press("Enter")


def send_by(code, way):
    if way == "button":
        send_button(code).click()
    else:
        code.keyboard.press(way)


def everything_sent(model):
    """Return the last turn of the request that holds a message, with its attachments."""
    wait_for(model.messages, "a message")
    turns = (json.dumps(request["messages"][-1]) for request in model.requests)
    return next(turn for turn in turns if "<userRequest>" in turn)


def send_button(code):
    return code.page.locator(".chat-execute-toolbar").get_by_label(re.compile("^Send")).first


def dialog(code):
    return code.page.locator(".monaco-dialog-box")


def click(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def clipboard(code):
    return code.page.evaluate("navigator.clipboard.readText()")


def go_to(code, folder, host):
    code.open(f"/{folder}/{folder}.md")
    expect(code.host).to_have_text(f"Slash: {host} · {folder}")


def test_a_new_user_installs_completes_and_sends(code, model):
    click(code.notifications.filter(has_text="slash-lsp"), "Install")
    expect(code.host).to_have_text(f"Slash: {API_HOSTS} · api")
    select_model(code)

    ours = code.suggestions.filter(has_text="/review")
    code.retry(lambda: code.type_over(code.chat, "/revi"), ours)
    code.keyboard.press("Enter")  # With the list open, Enter completes and sends nothing.
    expect(text_of(code.chat)).to_have_text("@slash /review ")
    code.keyboard.type("app.py bugs")
    code.keyboard.press("Enter")
    expected = expand(code, "/api", "/review app.py bugs")
    assert expected.startswith("Review app.py for bugs.\n\nBe brief.")
    assert received(code, model) == [expected]


def test_enter_straight_after_a_paste_expands_and_sends_once(code, model):
    code.type_over(code.chat, "")
    code.keyboard.insert_text("/review fast.py races")
    code.keyboard.press("Enter")
    code.keyboard.press("Enter")
    assert received(code, model) == [expand(code, "/api", "/review fast.py races")]


@pytest.mark.parametrize("message", ["/src is empty", "/usr/bin/env is odd", "See /review a b"])
def test_other_messages_are_sent_as_typed(code, model, message):
    code.type_over(code.chat, message)
    code.keyboard.press("Enter")
    assert received(code, model) == [message]


def test_chat_takes_no_expansion_for_its_own_syntax(code, model):
    enter(code, "/allow ")
    allow_all = code.page.locator(".interactive-input-part").get_by_text("Allow all")
    wait_for(lambda: model.messages() or allow_all.count(), "Chat to act")
    assert allow_all.count() == 0
    assert received(code, model) == [f"{JOINER}/autoApprove"]
    enter(code, "/mention ")
    assert received(code, model) == [
        f"{JOINER}@terminal {JOINER}#search {JOINER}#runInTerminal {JOINER}#todo"
    ]
    enter(code, "/bang ")
    assert received(code, model) == [f"{JOINER}!ls {NOT_SYNTAX}"]


def test_an_expansion_stays_text_when_chats_own_button_sends_it(code, model):
    code.type_over(code.chat, "/wipe ")
    code.keyboard.press("Alt+/")
    expect(text_of(code.chat)).to_contain_text("/clear")
    send_button(code).click()
    assert [text.strip() for text in received(code, model)] == [f"{JOINER}/clear"]


def test_a_command_entered_during_a_reply_is_expanded(code, model):
    model.may_reply.clear()
    code.type_over(code.chat, "Take your time")
    code.keyboard.press("Enter")
    wait_for(model.messages, "the first message")
    enter(code, "/review next.py typos")
    expect(
        code.page.locator(".interactive-request", has_text="Review next.py").first
    ).to_be_visible()
    model.requests.clear()
    model.may_reply.set()
    assert received(code, model) == [expand(code, "/api", "/review next.py typos")]


@pytest.mark.parametrize("way", ["Enter", "Alt+Enter", "button"])
def test_each_way_of_sending_gives_the_model_the_expansion_and_its_files(code, model, way):
    draft(code, "/read @extra.txt too")
    send_by(code, way)
    sent = everything_sent(model)
    assert "The notes say quince." in sent
    assert "The extra file says medlar." in sent
    assert received(code, model) == ["Read @notes.txt and @extra.txt too"]
    expect(text_of(code.chat)).to_have_text("")


def test_the_button_keeps_an_expansion_text_and_asks_about_shell(code, model):
    draft(code, "/allow ")
    send_by(code, "button")
    assert received(code, model) == [f"{JOINER}/autoApprove"]
    draft(code, "/changes ")
    send_by(code, "button")
    expect(dialog(code)).to_contain_text("git status")
    click(dialog(code), "Cancel")
    expect(code.page.locator(".chat-most-recent-response").first).to_contain_text("Nothing was")
    assert model.messages() == []


@pytest.mark.parametrize("answer", ["Leave Out", "Attach"])
def test_an_ignored_file_is_attached_only_with_consent(code, model, answer):
    enter(code, "/read @key.txt too")
    expect(dialog(code)).to_contain_text("key.txt")
    click(dialog(code), answer)
    sent = everything_sent(model)
    assert "quince" in sent
    assert ("rowan" in sent) == (answer == "Attach")
    received(code, model)


def test_keys_typed_after_enter_start_the_next_message(code, model):
    enter(code, "/review late.py bugs")
    code.keyboard.type("and then")
    assert received(code, model) == [expand(code, "/api", "/review late.py bugs")]
    expect(text_of(code.chat)).to_have_text("and then")


def test_the_participant_leaves_a_draft_that_is_no_longer_a_command(code):
    draft(code, "/where ")
    expect(text_of(code.chat)).to_have_text("@slash /where")
    for _ in "here ":
        code.keyboard.press("Backspace")
    expect(text_of(code.chat)).to_have_text("/w")


def test_a_mistyped_or_empty_command_is_held(code, model):
    code.type_over(code.chat, "/reveiw a b")
    code.keyboard.press("Enter")
    expect(dialog(code)).to_contain_text(re.compile("Did you mean .?/review"))
    click(dialog(code), "Cancel")
    code.type_over(code.chat, "/reveiw c d")
    expect(text_of(code.chat)).to_have_text("@slash /reveiw c d")
    expect(hint(code)).to_be_hidden()
    send_by(code, "button")
    expect(dialog(code)).to_contain_text(re.compile("Did you mean .?/review"))
    click(dialog(code), "Cancel")
    expect(code.page.get_by_text("Nothing was sent to the model.").last).to_be_visible()
    enter(code, "/blank ")
    expect(code.notifications).to_contain_text("expands to nothing")
    assert model.messages() == []


@pytest.mark.parametrize("way", ["Enter", "button"])
def test_a_codex_skill_is_sent_after_the_message_that_names_it(code, model, way):
    go_to(code, "codex", "codex")
    draft(code, "Please $sweep the hall")
    send_by(code, way)
    assert received(code, model) == [f"Please $sweep the hall\n\n{SWEEP}"]


def test_shell_that_was_not_run_is_named_before_sending(code, model):
    go_to(code, "api", API_HOSTS)
    enter(code, "/changes ")
    expect(dialog(code)).to_contain_text(re.compile("not run.*git status", re.DOTALL))
    click(dialog(code), "Cancel")
    expect(text_of(code.chat)).to_have_text("@slash /changes")
    assert model.messages() == []
    enter(code, "/changes now")
    click(dialog(code), "Send Anyway")
    assert received(code, model) == [expand(code, "/api", "/changes now")]


def test_a_command_that_cannot_expand_is_held(code, model):
    go_to(code, "project", "xcsh")
    enter(code, "/go on")
    expect(dialog(code)).to_contain_text("node")
    assert model.messages() == []
    click(dialog(code), "Send as Typed")
    assert received(code, model) == ["/go on"]


def test_chat_lists_each_name_once(code):
    go_to(code, "api", API_HOSTS)
    for name in ("review", "tidy", "triage", "clear"):
        rows = code.suggestions.filter(has=code.page.get_by_text(re.compile(f"^/{name}\\s*$")))
        code.retry(partial(code.type_over, code.chat, f"/{name[:-1]}"), rows)
        assert rows.count() == 1, code.suggestions.all_inner_texts()


def test_a_mistake_in_the_draft_is_marked_but_is_not_in_problems(code):
    problems = code.status_bar.locator('[id="status.problems"]')
    code.type_over(code.chat, "")
    before = problems.inner_text()
    code.type_over(code.chat, "/reveiw app.py")
    expect(text_of(code.chat)).to_contain_text("@slash")
    mark = code.chat.locator(".squiggly-hint")
    expect(mark).to_be_attached()
    hover = code.page.locator(".monaco-hover", has_text="/review")
    code.retry(partial(mark.hover, force=True), hover)
    assert problems.inner_text() == before


def test_expanding_twice_reports_no_failure(code):
    code.type_over(code.chat, "/where now")
    code.keyboard.press("Alt+/")
    code.keyboard.press("Alt+/")
    expect(text_of(code.chat)).to_contain_text("In the API.")
    again = code.status_bar.get_by_text("Already expanded")
    code.retry(lambda: code.keyboard.press("Alt+/"), again)
    assert code.notifications.all_inner_texts() == []


def test_copy_and_preview_take_the_focused_message(code):
    go_to(code, "api", API_HOSTS)
    code.type_over(code.chat, "/review chat.py bugs")
    code.run("Slash: Copy Expansion")
    wait_for(lambda: clipboard(code).startswith("Review chat.py for bugs."), "Chat's message")
    code.run("Slash: Preview Expansion")
    expect(text_of(code.preview)).to_contain_text("Review chat.py for bugs.")
    code.open("/api/api.md")
    code.run("Slash: Copy Expansion")
    wait_for(lambda: clipboard(code).startswith("Review editor.py"), "the editor's message")


def test_copy_and_preview_keep_the_text_before_a_command(code):
    go_to(code, "project", "xcsh")
    code.new_chat_buffer("Context first.\n/deploy prod")
    code.run("Slash: Copy Expansion")
    expect(code.status_bar).to_contain_text("Copied the message")
    assert clipboard(code) == "Context first.\n/deploy prod"
    code.run("Slash: Preview Expansion")
    expect(code.preview.locator(".view-line")).to_have_text(["Context first.", "/deploy prod"])


def test_the_focused_chat_is_expanded_and_outlives_a_second(code, model):
    go_to(code, "api", API_HOSTS)
    code.type_over(code.chat, "/review first.py bugs")
    first = code.page.locator(f'.monaco-editor[data-uri="{code.chat.get_attribute("data-uri")}"]')
    code.run("Chat: New Chat Editor")
    second = code.editor.locator(".interactive-input-part .monaco-editor")
    code.type_over(second, "/review second.py bugs")
    text_of(first).click()
    code.keyboard.press("Enter")
    assert wait_for(model.messages, "a message") == [expand(code, "/api", "/review first.py bugs")]
    expect(text_of(second)).to_contain_text("/review second.py bugs")

    code.type_over(first, "/review third.py bugs")
    code.type_over(second, "Typed last")
    code.run("View: Close Editor")
    expect(second).to_have_count(0)
    text_of(first).click()
    code.keyboard.press("Alt+/")
    expect(text_of(first)).to_contain_text("Review third.py for bugs.")


def test_chat_follows_the_folder_in_the_status_bar(code, model):
    go_to(code, "project", "xcsh")
    code.reset()  # The folder outlasts its last editor.
    enter(code, "/where ")
    assert received(code, model) == ["In the project."]
    code.run("Slash: Select Folder for Chat")
    code.choose("api")
    expect(code.host).to_have_text(f"Slash: {API_HOSTS} · api")
    enter(code, "/where ")
    assert received(code, model) == ["In the API.\n"]


def test_a_chat_buffer_keeps_its_folder_across_a_restart(code):
    go_to(code, "project", "xcsh")
    code.new_chat_buffer("/where ")
    go_to(code, "api", API_HOSTS)
    code.run("Slash: Restart Server")
    code.page.locator(".tab", has_text="Untitled").click()
    expect(code.host).to_have_text("Slash: xcsh · project")
    code.run("Slash: Expand in Place")
    expect(text_of(code.editor)).to_have_text("In the project.")


def test_each_folder_follows_its_own_agent_with_no_question_or_setting(code):
    for folder, host, text in (("web", "claude", "Pick two."), ("cli", "gemini", "Take one two.")):
        go_to(code, folder, host)
        expect(code.host).to_have_attribute("aria-label", re.compile(rf"found \.{host}"))
        hover = code.page.locator(".monaco-hover", has_text=text)
        code.retry(lambda: code.run("Show or Focus Hover"), hover)
        code.keyboard.press("Escape")
        offered = code.suggestions.filter(has_text="/pick")
        code.retry(lambda: code.type_over(code.editor, "/pi"), offered)
        code.type_over(code.editor, "/pick one two")
        code.keyboard.press("Alt+/")
        expect(text_of(code.editor)).to_have_text(text)
        assert expand(code, f"/{folder}", "/pick one two").strip() == text
        assert code.notifications.all_inner_texts() == []
        files = {path.name for path in code.box.path(f"/{folder}").iterdir()}
        assert files == {f".{host}", f"{folder}.md"}


def test_an_ambiguous_command_is_previewed_for_each_agent_and_asked_about_once(code, model):
    go_to(code, "both", "claude, gemini")
    code.type_over(code.chat, "/pick one two")
    code.run("Slash: Preview Expansion")
    each = re.compile(r"Claude\sCode.*Pick\stwo\..*Gemini\sCLI.*Take\sone\stwo\.")
    expect(text_of(code.preview)).to_contain_text(each)

    enter(code, "/pick one two")
    expect(code.choices()).to_contain_text(["Pick two.", "Take one two."])
    code.keyboard.press("Enter")  # No row is active, so this chooses nothing.
    code.keyboard.press("Escape")
    expect(text_of(code.chat)).to_have_text("@slash /pick one two")
    enter(code, "/pick three")
    code.choose("Gemini CLI")
    assert received(code, model) == ["Take three."]
    enter(code, "/pick four")
    assert received(code, model) == ["Take four."]

    code.show_tree()
    expect(code.tree_row("Claude Code").first).to_have_attribute("aria-level", "1")
    expect(code.tree_row("Gemini CLI").first).to_have_attribute("aria-level", "1")


def test_select_host_writes_one_folders_file_and_offers_to_clear_a_setting(code):
    code.box.write({"/both/.vscode/settings.json": '{"slash.host": "gemini"}'})
    go_to(code, "both", "gemini (editor setting)")
    # A click would leave the focus on the status item, whose tooltip covers the notification.
    code.run("Slash: Select Host")
    code.choose("claude")
    click(code.notifications.filter(has_text="overrides .slash-lsp.toml"), "Clear Setting")
    expect(code.host).to_have_text("Slash: claude · both")
    assert code.box.path("/both/.slash-lsp.toml").read_text() == 'host = "claude"\n'
    assert expand(code, "/both", "/pick one two") == "Pick two."
    go_to(code, "cli", "gemini")
