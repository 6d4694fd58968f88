"""One message's way through a host's steps."""

from collections.abc import Sequence

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import is_too_large
from slash_lsp.pipeline.records import (
    Command,
    Delivery,
    ExpandRequest,
    ExpandResult,
    Failure,
    Outcome,
    Stage,
    describe,
    failed,
)
from slash_lsp.pipeline.routing import Match, Router, Step
from slash_lsp.syntax import javascript
from slash_lsp.syntax.dialect import Call
from slash_lsp.syntax.lines import Lines
from slash_lsp.syntax.problems import Refusal


def expand(router: Router, request: ExpandRequest) -> ExpandResult:
    if is_too_large(request.text):
        return failed("limit", "The message is larger than 2 MiB.")
    return _Run(router, request).result()


class _Run:
    def __init__(self, router: Router, request: ExpandRequest) -> None:
        self._router = router
        self._request = request
        self._text = request.text
        self._command: Command | None = None
        self._stages: list[Stage] = []
        self._warnings: list[str] = []

    def result(self) -> ExpandResult:
        request = self._request
        if request.method == "prompt" and request.interactive:
            trims = self._router.route.trims_interactive_input
            self._text = javascript.trim(self._text) if trims else self._text
        is_settled = False
        for step in self._router.route.steps:
            if is_settled:
                break
            if why_not := self._why_skipped(step):
                self._stages.append(Stage(step.name, "skipped", why_not))
                continue
            matches = list(self._router.matches(step, self._text))
            if not matches:
                self._stages.append(Stage(step.name, "no-match", ""))
                continue
            self._command = self._command or describe(self._router, matches[0].entry)
            if ending := self._take(step, matches):
                return ending
            is_settled = not step.passes_on
        return self._deliver()

    def _why_skipped(self, step: Step) -> str | None:
        request = self._request
        if request.method != "prompt":
            return None if "template" in step.kinds else f"{request.method} expands templates only"
        if step.interactive_only:
            return None if request.interactive else "the input is not interactive"
        return None if request.expand_prompt_templates else "expandPromptTemplates is off"

    def _take(self, step: Step, matches: Sequence[Match]) -> ExpandResult | None:
        """A result if the message goes no further."""
        try:
            self._text = javascript.join(map(self._expand, matches), "\n\n")
        except Refusal as refusal:
            return self._end(step.name, "error", refusal.message, refusal.code)
        detail = ", ".join(self._label(match.entry) for match in matches)
        self._stages.append(Stage(step.name, "expanded", detail))
        return None

    def _expand(self, match: Match) -> str:
        entry = match.entry
        prompt, dialect = entry.prompt, entry.dialect
        assert prompt and dialect, "only prompts are expanded"
        try:
            if prompt.refusal:
                raise prompt.refusal
            text = dialect.expand(
                prompt, Call(match.invocation, entry.path or "", entry.origin.variables)
            )
            javascript.check_output_size(len(text.encode("utf-8", "surrogatepass")))
        except Refusal as refusal:
            place = entry.path or entry.name
            if refusal.span:
                place += f":{Lines(prompt.text).number(refusal.span.start) + 1}"
            raise Refusal(refusal.code, f"{place}: {refusal.message}") from None
        self._warnings += (f"{entry.path}: {problem.message}" for problem in prompt.problems)
        self._warnings += dialect.caveats(prompt, text)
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
        return self._finish("expanded" if self._command else "passthrough", delivery=delivery)

    def _label(self, entry: Entry) -> str:
        place = f", {entry.path}" if entry.path else ""
        return f"{self._router.route.spelling(entry)} ({entry.origin.source.strip('()')}{place})"

    def _end(
        self, stage: str, outcome: Outcome, detail: str, code: str | None = None
    ) -> ExpandResult:
        self._stages.append(Stage(stage, outcome, detail))
        return self._finish(outcome, error=Failure(code, detail) if code else None)

    def _finish(
        self, outcome: Outcome, delivery: Delivery | None = None, error: Failure | None = None
    ) -> ExpandResult:
        return ExpandResult(
            outcome=outcome,
            text=self._text if delivery else None,
            command=self._command,
            delivery=delivery,
            error=error,
            stages=tuple(self._stages),
            warnings=tuple(dict.fromkeys(self._warnings)),
        )


_DELIVERIES = {
    "send": "sent at once",
    "steer": "queued to interrupt the turn",
    "followUp": "queued for after the turn",
}
