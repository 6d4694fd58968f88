"""Running one message through a host's steps."""

from dataclasses import replace
from itertools import islice

from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import InputError, quoted
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import is_too_large
from slash_lsp.formats import javascript
from slash_lsp.pipeline import records
from slash_lsp.pipeline.records import Delivery, ExpandResult, Outcome, Stage
from slash_lsp.pipeline.replies import Reply, Trust
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.pipeline.routing import Match, Router, Step
from slash_lsp.prompts.invocations import made_up_call
from slash_lsp.prompts.prompt import Call

_DELIVERIES = {
    "send": "sent at once",
    "steer": "queued to interrupt the turn",
    "followUp": "queued for after the turn",
}


def expand(router: Router, request: ExpandRequest, trust: Trust | None = None) -> ExpandResult:
    if is_too_large(request.text):
        return records.TOO_LARGE
    return _Run(router, request, trust).result()


def expand_entry(router: Router, entry: Entry, arguments: str) -> ExpandResult:
    """Expand one prompt file, even if another command takes its name."""
    step = router.route.step_for(entry.kind)
    call = made_up_call(step.sigil, entry.name, arguments)
    return _Run(router, ExpandRequest(""), None).result_of(Match(step, entry, call))


class _Run:
    def __init__(self, router: Router, request: ExpandRequest, trust: Trust | None) -> None:
        self._router = router
        self._request = request
        self._trust = trust
        self._text = request.text
        self._command: records.Command | None = None
        self._stages: list[Stage] = []
        self._warnings: list[str] = []

    def result(self) -> ExpandResult:
        request, route = self._request, self._router.route
        if request.method != "prompt":
            match = self._router.first_match(self._text, interactive=False)
            if match and (refusal := match.step.refusal_when_queued):
                self._note_command(match)
                message = f"{self._label(match)} {refusal.message}"
                return self._end(match.step.name, "error", message, refusal.code)
        elif request.interactive and route.trims_interactive_input:
            self._text = javascript.trim(self._text)
        for step in route.steps:
            if why_not := self._why_skipped(step):
                self._stages.append(Stage(step.name, "skipped", why_not))
                continue
            try:
                taken = self._try_step(step)
            except InputError as error:
                return self._end(step.name, "error", error.message, error.code)
            if isinstance(taken, ExpandResult):
                return taken
            if not taken:
                self._stages.append(Stage(step.name, "no-match", ""))
            elif not step.passes_on:
                break
        if not self._command:
            missed = self._router.near_misses(self._text)
            self._warnings += (f"{entry.path} does not answer: {entry.reason}" for entry in missed)
        return self._deliver()

    def result_of(self, match: Match) -> ExpandResult:
        try:
            self._expand_all([match])
        except InputError as error:
            return self._end(match.step.name, "error", error.message, error.code)
        return self._deliver()

    def _why_skipped(self, step: Step) -> str | None:
        request = self._request
        if request.method != "prompt":
            if not step.expands_when_queued:
                return f"{request.method} expands prompt templates only"
        elif step.interactive_only:
            return None if request.interactive else "the input is not interactive"
        return None if request.expand_prompt_templates else "expandPromptTemplates is off"

    def _try_step(self, step: Step) -> ExpandResult | bool:
        """Return the result if the message ends at this step, else whether the step changed it."""
        interactive = self._request.interactive
        matches = list(self._router.matches(step, self._text, interactive=interactive))
        if matches and matches[0].entry.dialect:
            self._expand_all(matches)
            return True
        for match in matches or self._router.nameless(step, self._text):
            is_guess, path = not matches, match.entry.path
            is_asked = not is_guess or (step.runs_scripts and self._trust)
            reply = step.handle(match.entry, match.invocation, self._trust) if is_asked else None
            # A module that fails before it names its commands must not take the others' messages.
            if reply is None or (is_guess and not reply.is_supplied and reply.kind != "absent"):
                cause = f" Running it did not tell: {reply.text}" if reply else ""
                doubt = f"has a command whose name cannot be read, and might take this.{cause}"
                self._warnings.append(f"{path} {doubt}")
            elif reply.kind != "absent":
                return self._apply_reply(match, reply)
            elif not is_guess:
                self._warnings.append(f"{path} was run, and did not supply this command.")
        return False

    def _apply_reply(self, match: Match, reply: Reply) -> ExpandResult | bool:
        self._note_command(match)
        stage, label = match.step.name, self._label(match)
        if reply.caveat:
            self._warnings.append(reply.caveat)
        if reply.kind == "text":
            self._text = _within_limit(reply.text)
            self._stages.append(Stage(stage, "expanded", f"{label} returned {quoted(reply.text)}"))
            return True
        if reply.kind == "nothing":
            # Only the agent's own commands explain themselves, and those may send their own prompt.
            ending = f" as typed. {reply.text}" if reply.text else "."
            return self._end(stage, "handled", f"{label} takes it; nothing is sent{ending}")
        if reply.kind == "threw":
            return self._end(stage, "handled", f"{label} threw: {reply.text}", reply.code)
        outcome: Outcome = "not-run" if reply.kind == "not-run" else "error"
        if outcome == "not-run":
            self._warnings.append(reply.text)
        return self._end(stage, outcome, f"{label}: {reply.text}", reply.code)

    def _note_command(self, match: Match) -> None:
        entry = match.entry
        if entry.declaration.is_nameless:
            entry = entry._replace(name=match.invocation.name, status="active", reason=None)
        self._command = self._command or records.describe(self._router, entry)

    def _expand_all(self, matches: list[Match]) -> None:
        # Several mentions of one file attach it once.
        matches = list({match.entry.path: match for match in matches}.values())
        self._note_command(matches[0])
        self._text = javascript.join(map(self._expand, matches), "\n\n")
        labels = ", ".join(map(self._label, matches))
        self._stages.append(Stage(matches[0].step.name, "expanded", labels))

    def _expand(self, match: Match) -> str:
        entry = match.entry
        prompt, dialect = entry.read(), entry.dialect
        assert dialect, "only prompts are expanded"
        try:
            if refusal := prompt.refusal:
                raise InputError(refusal.code, refusal.message, refusal.span)
            call = Call(match.invocation, entry.path or "", entry.origin.variables)
            call = call._replace(
                has_byte_order_mark=bool(entry.file and entry.file.has_byte_order_mark)
            )
            text = _within_limit(dialect.expand(prompt, call))
            if denial := dialect.denial(prompt, call):
                raise InputError(*denial)
        except InputError as error:
            location = entry.path or entry.name
            if error.span:
                location += f":{Lines(prompt.text).number(error.span.start) + 1}"
            raise InputError(error.code, f"{location}: {error.message}") from None
        self._warnings += (f"{entry.path}: {problem.message}" for problem in prompt.problems)
        self._warnings += dialect.caveats(prompt, text)
        altered = islice(dialect.arguments.alterations(prompt, match.invocation.arguments), 5)
        self._warnings += (problem.message for problem in altered)
        if entry.declaration.caveat:
            self._warnings.append(entry.declaration.caveat)
        return text

    def _deliver(self) -> ExpandResult:
        request = self._request
        delivery: Delivery | None = "send"
        if request.method != "prompt":
            delivery = request.method
        elif request.streaming:
            delivery = request.streaming_behavior
        if delivery is None:
            message = 'The agent is streaming: set streamingBehavior to "steer" or "followUp".'
            return self._end("delivery", "error", message, "streaming-behavior-required")
        self._stages.append(Stage("delivery", delivery, _DELIVERIES[delivery]))
        outcome: Outcome = "expanded" if self._command else "passthrough"
        return replace(self._result(outcome), text=self._text, delivery=delivery)

    def _label(self, match: Match) -> str:
        entry = match.entry
        origin = ", ".join(filter(None, (entry.origin.label, entry.path)))
        return f"{match.step.sigil}{match.invocation.name} ({origin})"

    def _end(
        self, stage: str, outcome: Outcome, detail: str, code: str | None = None
    ) -> ExpandResult:
        self._stages.append(Stage(stage, outcome, detail))
        return self._result(outcome, records.Failure(code, detail) if code else None)

    def _result(self, outcome: Outcome, error: records.Failure | None = None) -> ExpandResult:
        return ExpandResult(
            outcome=outcome,
            command=self._command,
            error=error,
            stages=tuple(self._stages),
            warnings=tuple(dict.fromkeys(self._warnings)),
        )


def _within_limit(text: str) -> str:
    javascript.check_output_size(len(text.encode("utf-8", "surrogatepass")))
    return text
