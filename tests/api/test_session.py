"""The pipeline, unknown commands and delivery: one test for each rule."""

import gc
import re
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

from slash_lsp import Session, Workspace
from slash_lsp.project import queries

ROOT = Path(__file__).parents[2]


class Agent:
    def __init__(self, box):
        box.write(
            {
                ".xcsh/commands/file.md": "File $1",
                ".xcsh/commands/chain.md": "/template from-file",
                ".xcsh/commands/broken.md": "{{",
                ".xcsh/commands/plan.md": "My plan",
                ".xcsh/commands/skill:brew.md": "Not the skill",
                ".xcsh/prompts/template.md": "Template $1",
                ".claude/skills/brew/SKILL.md": "Brew",
            }
        )
        self.log = []
        self.workspace = Workspace()
        self.workspace.register_extension("ext", self.logger("extension"))
        self.workspace.register_custom("custom", lambda words: " ".join(words) or None)
        callbacks = {name: self.logger(name) for name in ("send", "steer", "follow_up")}
        self.session = Session(self.workspace, **callbacks)

    def logger(self, name):
        return lambda text: self.log.append((name, text))

    def prompt(self, text, **options):
        self.log.clear()
        self.result = self.session.prompt(text, **options)
        return self.log


@pytest.fixture
def agent(box):
    return Agent(box)


def test_interactive_input_is_trimmed(agent):
    assert agent.prompt("\n  /file a \n") == [("send", "File a")]


def test_built_ins_come_first_and_consume_the_input(agent):
    agent.workspace.register_extension("plan", agent.logger("extension"))
    assert agent.prompt("/plan") == []
    assert (agent.result.outcome, agent.result.command.kind) == ("handled", "builtin")


def test_a_skill_consumes_the_input_before_a_file_can(agent):
    assert agent.prompt("/skill:brew")[0][1].startswith("Brew\n")
    assert [stage.stage for stage in agent.result.stages] == ["builtin", "skill", "delivery"]


def test_other_input_skips_built_ins_and_skills_and_is_not_trimmed(agent):
    assert agent.prompt("/plan", interactive=False) == [("send", "My plan")]
    assert agent.prompt("/skill:brew", interactive=False) == [("send", "Not the skill")]
    assert agent.prompt(" /file ", interactive=False) == [("send", " /file ")]


def test_an_extension_runs_at_once_and_nothing_is_sent(agent):
    agent.workspace.register_custom("ext", lambda words: "Lost")
    assert agent.prompt('/ext a "b c"') == [("extension", 'a "b c"')]
    assert (agent.result.outcome, agent.result.text, agent.result.delivery) == (
        "handled",
        None,
        None,
    )


def test_a_custom_commands_string_replaces_the_text(agent):
    assert agent.prompt('/custom a  "b c"') == [("send", "a b c")]


def test_a_custom_command_with_no_value_is_handled(agent):
    assert agent.prompt("/custom") == []
    assert (agent.result.outcome, agent.result.error) == ("handled", None)


def test_a_custom_command_beats_a_file(agent):
    agent.workspace.register_custom("file", lambda words: "Custom")
    assert agent.prompt("/file") == [("send", "Custom")]
    assert [c.intercepted_by for c in agent.workspace.commands() if c.name == "file"] == [
        None,
        "custom",
    ]


def test_a_file_command_expands_only_if_the_text_still_starts_with_a_slash(agent):
    assert agent.prompt("/custom see /file a") == [("send", "see /file a")]


def test_a_custom_command_can_rewrite_one_command_into_another(agent):
    assert agent.prompt("/custom /file a") == [("send", "File a")]
    assert agent.result.command.name == "custom"


def test_a_rewritten_message_does_not_go_back_up(agent):
    assert agent.prompt("/custom /ext") == [("send", "/ext")]


def test_a_template_applies_to_whatever_the_text_now_is(agent):
    assert agent.prompt("/custom /template a") == [("send", "Template a")]
    assert agent.prompt("/custom /chain") == [("send", "Template from-file")]
    assert [(stage.stage, stage.result) for stage in agent.result.stages] == [
        ("builtin", "no-match"),
        ("skill", "no-match"),
        ("extension", "no-match"),
        ("custom", "expanded"),
        ("file", "expanded"),
        ("template", "expanded"),
        ("delivery", "send"),
    ]


@pytest.mark.parametrize("text", ["/ext", "/custom a", "/file a", "/template a"])
def test_without_expand_prompt_templates_the_four_steps_are_skipped(agent, text):
    assert agent.prompt(text, expand_prompt_templates=False) == [("send", text)]
    assert agent.prompt("/plan", expand_prompt_templates=False) == []


@pytest.mark.parametrize("register", ["register_extension", "register_custom"])
def test_an_exception_is_reported_and_never_falls_through(agent, register):
    getattr(agent.workspace, register)("file", lambda _: 1 / 0)
    assert agent.prompt("/file") == []
    assert (agent.result.outcome, agent.result.error.code) == ("handled", "handler-error")
    assert "division by zero" in agent.result.error.message


def test_an_unknown_command_is_not_rejected(agent):
    agent.prompt("/anything")
    assert (agent.result.outcome, agent.result.error, agent.result.command) == (
        "passthrough",
        None,
        None,
    )


def test_an_unknown_command_passes_the_template_step_and_is_delivered_as_typed(agent):
    assert agent.prompt("/anything  'a' $1") == [("send", "/anything  'a' $1")]
    assert (agent.result.stages[-2].stage, agent.result.stages[-2].result) == (
        "template",
        "no-match",
    )


def test_when_idle_the_text_is_sent_at_once(agent):
    assert agent.prompt("Hello", streaming_behavior="steer") == [("send", "Hello")]


@pytest.mark.parametrize(("behavior", "callback"), [("steer", "steer"), ("followUp", "follow_up")])
def test_while_streaming_the_steps_run_and_then_the_text_is_queued(agent, behavior, callback):
    agent.session.streaming = True
    assert agent.prompt("/custom /chain", streaming_behavior=behavior) == [
        (callback, "Template from-file")
    ]


def test_while_streaming_a_behavior_is_required(agent):
    agent.session.streaming = True
    assert agent.prompt("/file a") == []
    assert (agent.result.outcome, agent.result.error.code) == (
        "error",
        "streaming-behavior-required",
    )
    assert agent.result.stages[-3].result == "expanded"


def test_an_extension_runs_at_once_even_while_streaming(agent):
    agent.session.streaming = True
    assert agent.prompt("/ext now") == [("extension", "now")]


@pytest.mark.parametrize("method", ["steer", "follow_up"])
def test_the_direct_calls_refuse_an_extension_command(agent, method):
    result = getattr(agent.session, method)("/ext")
    assert (result.outcome, result.error.code, agent.log) == (
        "error",
        "extension-not-queueable",
        [],
    )


@pytest.mark.parametrize("method", ["steer", "follow_up"])
def test_the_direct_calls_expand_templates_only(agent, method):
    for text in ("/template a", "/file a", "/custom a", "/plan"):
        getattr(agent.session, method)(text)
    assert agent.log == [(method, text) for text in ("Template a", "/file a", "/custom a", "/plan")]


QUEUE = [
    ("/ext e", "steer"),
    ("/template t", "steer"),
    ("/custom c", "steer"),
    ("two", "followUp"),
    ("/file f", "followUp"),
]


def queue(agent, messages):
    for message in messages:
        agent.session.queue(*message)


def test_replay_sends_known_commands_through_the_pipeline_and_the_rest_as_queued(agent):
    queue(agent, QUEUE)
    agent.session.replay(will_retry=True)
    assert agent.log == [
        ("extension", "e"),
        ("steer", "Template t"),
        ("send", "c"),
        ("follow_up", "two"),
        ("send", "File f"),
    ]
    assert agent.session.queued == []


def test_without_a_retry_the_first_other_message_is_a_prompt(agent):
    queue(agent, QUEUE)
    agent.session.replay()
    assert [name for name, _ in agent.log] == ["extension", "send", "send", "follow_up", "send"]


def test_an_error_restores_the_queue_whole(agent):
    messages = [("one", "steer"), ("/broken", "steer"), ("three", "followUp")]
    queue(agent, messages)
    assert [result.outcome for result in agent.session.replay()] == ["passthrough", "error"]
    assert agent.session.queued == messages


def test_a_failing_callback_restores_the_queue_ahead_of_newer_messages(agent):
    def send(text):
        session.queue("newer")
        raise ConnectionError

    session = Session(agent.workspace, send=send, steer=print, follow_up=print)
    session.queue("older")
    with pytest.raises(ConnectionError):
        session.replay()
    assert session.queued == [("older", "followUp"), ("newer", "followUp")]


def test_a_workspace_moves_and_keeps_its_handlers(agent, box):
    box.write({"sub/.xcsh/commands/file.md": "Moved"})
    agent.workspace.move("sub")
    assert agent.prompt("/custom /file") == [("send", "Moved")]


def test_wrong_usage_raises(agent):
    async def handler(text):
        pass

    for error, call in [
        (ValueError, lambda: Workspace(host="nope")),
        (TypeError, lambda: Workspace(trust_scripts="false")),
        (NotADirectoryError, lambda: Workspace("gone")),
        (ValueError, lambda: agent.workspace.register_custom("/a b", print)),
        (TypeError, lambda: agent.workspace.register_extension("a", handler)),
        (ValueError, lambda: agent.session.queue("a", "later")),
    ]:
        with pytest.raises(error):
            call()


def test_the_documented_example_runs_as_shown():
    code, output = re.findall(
        r"```\w+\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.DOTALL
    )
    assert code == (ROOT / "examples/agent.py").read_text()
    assert (
        subprocess.check_output([sys.executable, ROOT / "examples/agent.py"], text=True) == output
    )


def test_trace_prints_each_step(agent, cli):
    run = cli(
        "expand",
        "--trace",
        "--no-interactive",
        "--streaming",
        "--streaming-behavior",
        "steer",
        "/chain",
    )
    assert run.out == "Template from-file\n"
    assert re.search(r"builtin +skipped +the input is not interactive\n", run.err)
    assert re.search(r"file +expanded +/chain \(via OMP Project, .*chain.md\)\n", run.err)
    assert re.search(r"delivery +steer +queued to interrupt", run.err)


def test_a_refused_command_keeps_no_old_catalog_alive(box):
    view = box.write({".xcsh/commands/a.md": "---\na: b: c\n---\n"}).view()
    file, catalog = view.catalog.named("a")[0].file, weakref.ref(view.catalog)
    assert queries.preview(view, "/a").outcome == "error"
    del view
    gc.collect()
    assert file.text and catalog() is None
