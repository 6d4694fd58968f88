"""What the words around a path say: that it must be there, or that it is an example or output."""

import re
from functools import cached_property, lru_cache
from itertools import islice

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Span, line_around
from slash_lsp.formats.markdown import CodeRegion, parse_markdown
from slash_lsp.index.paths import WrittenPath

_NEAR = 300
_LONGEST_LIST = 4000
_BLANK_LINE = r"\n[ \t\r]*\n"
_HEDGE = (
    r"(?i)\b(?:if|when|where|unless|whichever|any)\b[^.\n]{0,40}?\b(?:exists?|present|available|found"
    r"|applicable|there|has one|have one)\b|\bif any\b|\boptional|\b(?:may|might) not\b"
)
_PLACEHOLDER = (
    r"(?i)[${}*\[\]<>|…\\]|\.\.\.|path/to\b|\b(?:your|my|some)[-_/]|yyyy|(?-i:NN|XX|[a-z_-][NX]\b)|xxx"
    r"|(?:^|/)(?:foo|bar|baz|[xn]|file\d?|name|example|script|topic|(?:file|\w+[-_])name)(?:\.\w+$|/)"
    r"|(?-i:[A-Z][-_](?:ID|NAME|SLUG)\b)"
)
_GENERATED = r"(?:^|/)(?:node_modules|\.?venv|dist|build|target|out|outputs?|tmp|logs?|\.?cache)/"
_EXAMPLE = (
    r"(?i)(?:\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|\blike\b|\bexamples?\W{0,3}:"
    r"|\b(?:not|never|don't|instead of|rather than)\b|❌)[^;|—]{0,100}\Z"
)
_UNREAL = (
    r"(?i)\b(?:would|planned|coming soon|to be (?:created|added)|todo|not yet|no longer)\b"
    r"|\((?:coming|future|tbd|wip)\)"
)
_REMOVED = r"(?i)[`*]*+ (?:[|(] ?|was )\**(?:removed|deleted|retired)\** ?[|).]"
_OTHER_TIMES = (
    r"(?i)\b(?:future|planned) (?:enhancement|improvement|work|feature|command)s?\W*\Z"
    r"|\b(?:old|legacy|removed|renamed|deprecated) (?:commands|names|skills)\b"
)
_PUT_OFF = (
    r"(?i)[^.;,|/]{0,80}?\b(?:is|are|was|were) \W{0,2}(?:deferred|postponed|out of scope)\b"
    r"|\W{1,5}(?:(?:a )?future (?:skill|command|agent)|(?:deferred|out of scope)(?! \w))"
)
_WRITES = (
    r"(?i)(?:\b(?:creat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed|ing)|stor(?:e|es|ed)"
    r"|generat(?:e|es|ed)|produces?|emits?|outputs?|append|add|paste|scaffold|cached?)\b"
    r"(?:(?!\b(?:see|read|per|using|use|with|from|run|follow\w*|load|via|on)\b)[^.;|(—]){0,50}"
    r"|\s(?:>>?|-o|--out[\w-]*|tee|touch|mkdir(?: -p)?|rm(?: -\w+)?|-[defsx])[ =])\W{0,4}\Z"
)
_OUTPUTS = r"(?i)\W*+(?:files (?:created|generated|written)|(?:generated|output) files)\W*+"
_SPECIMENS = (
    r"(?i)\W*+(?:\w+ )?(?:examples?|violations?|good|bad|wrong|(?:in)?(?:correct|valid))\W*+"
)
_SHOWS_OUTPUT = r"(?i)\b(?:report|output|example|sample)s?\W*\Z"
_RUNS = (
    r"(?:(?<![\w./-])(?:python[\d.]*|py|node|bash|sh|zsh|ruby|perl|pwsh|tsx|ts-node|Rscript|source"
    r"|(?:uv|bun|deno|go) run|bun)(?: -[\w-]+)* [\"']?)\Z"
)
_POINTS = (
    r"(?i)(?<!\bit will )\b(?:see|read|load|open|consult|follow|refer to"
    r"|(?:available|documented) in)\b[^.]{0,40}\Z"
)
_PROJECT_TOOLS = (
    r"(?m)^[ \t]*+(?:(?:python[\d.]* -m |uv run )?pytest|(?:docker|cargo|go) (?:build|test)"
    r"|(?:npm|pnpm|yarn) (?:run )?(?:build|test|lint|dev)|kubectl apply|git commit)\b"
)
_ITEM = r"\s*+(?:[-*+] |\||\d+\. )[\s*_`@]*+"
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "!")
_SAMPLES = ("json", "jsonc", "yaml", "yml", "markdown", "md")
_TEACHES = (
    r"(?im)^(?:description:|# ).{0,200}?\b(?:(?:creat|writ|build|author|develop|add|scaffold)"
    r"(?:e|es|ing|s)? (?:an? |new |effective |custom |agent |claude (?:code )?)*+"
    r"(?:skill|plugin|hook|slash command)s?\b|(?:skill|plugin|hook|command)[ -]"
    r"(?:creat(?:or|ion)|develop(?:er|ment)|authoring|structure|settings))"
)
_SCRAPED = r"""(?im)^[>* ]*+(?:source|source.url|url)\**:[*"'< ]*+https?://|^>.*/llms[\w-]*\.txt"""


def is_hedged(text: str, span: Span) -> bool:
    """Whether the text expects that the file may be absent: on its line, or above its list."""
    before, after = _on_its_line(text, span)
    if re.search(r"\bor @\Z", before) or re.match(r"(?:,? @\S+)*,? or\b", after):
        return True
    return bool(re.search(_HEDGE, before + after) or re.search(_HEDGE, _lead_in(text, span)))


@lru_cache(maxsize=1)  # It is asked for each of a skill's files in turn.
def teaches_packaging(text: str) -> bool:
    """Whether a skill or command is about making others, and so is full of made-up paths."""
    return bool(re.search(_TEACHES, text[:2000]))


def is_scraped(name: str, text: str) -> bool:
    """Whether a page is a site's digest for models, or opens with the site's address or banner."""
    return bool(re.match(r"llms\b", name) or re.search(_SCRAPED, text[: 2 * _NEAR]))


def is_made_up(path: str) -> bool:
    """Whether a path holds a placeholder, or lies where only a build puts files."""
    return bool(re.search(_PLACEHOLDER, path) or re.search(_GENERATED, path))


class Wording:
    """The text around one path."""

    def __init__(self, text: str, written: WrittenPath) -> None:
        self._text, self._span = text, written.whole
        self._before, self._after = _on_its_line(text, written.whole)
        self._is_link, self._has_root = written.form == "link", written.root != "relative"
        if self._is_link:
            self._before = re.sub(r"\[[^\[\]]*\]\(<?\Z", "", self._before)

    @cached_property
    def code(self) -> CodeRegion | None:
        return parse_markdown(self._text).code_at(self._span.start)

    @property
    def is_in_block(self) -> bool:
        return bool(self.code and self.code.language is not None)

    @property
    def is_instruction(self) -> bool:
        """Whether it stands in prose, a code span or a shell's block, and not in a sample."""
        if parse_markdown(self._text).is_comment(self._span.start):
            return False
        language = self.code.language if self.code else None
        if any(span.touches(self._span.start) for span in _samples_with_code(self._text)):
            language = "markdown"
        return language in (None, *_SHELLS) or (self._has_root and language not in _SAMPLES)

    @property
    def is_example(self) -> bool:
        sentence = re.split(r"(?<!e\.g)[.!?)]\W{0,2}\s", self._before)[-1]
        if re.search(_POINTS, sentence) and not re.search(r"e\.g\b", sentence):
            return False
        lead_in = _lead_in(self._text, self._span)
        return bool(
            re.search(_EXAMPLE, sentence)
            or re.search(_UNREAL, sentence + self._after)
            or re.match(_REMOVED, self._after)
            or re.match(r"[^\w|]*❌", self._after)
            or re.search(r"(?i)\b(?:for example|e\.g\.|such as)\W*\Z", lead_in)
        )

    @property
    def is_specimen(self) -> bool:
        """Whether it is listed under a label such as "Bad:", or is in a block of sample output."""
        if self.is_in_block:
            return not self.is_run and bool(re.search(_SHOWS_OUTPUT, self.heading))
        label = _lead_in(self._text, self._span)
        return self.is_listed and ":" in label and bool(re.fullmatch(_SPECIMENS, label))

    @property
    def is_past_or_planned(self) -> bool:
        """Whether its section or its sentence says that it is yet to be made, or has gone."""
        return bool(
            re.search(_OTHER_TIMES, self.heading)
            or re.match(_PUT_OFF, self._after)
            or re.search(r"(?i)\b(?:future|deferred) (?:skill |command )?[`*]*\Z", self._before)
        )

    @property
    def is_output(self) -> bool:
        made = r"(?i)\W{0,4}(?:is |are |will be )?(?:auto-?)?(?:generated|created|written)\b"
        may_be_made = not self._is_link and not self.is_pointed_to
        makes = r"(?i)(?:\W*\w+:)?\W*(?:create|generate|outputs?|this (?:creates|generates))\b.*:"
        lead_in = _lead_in(self._text, self._span)
        return bool(
            re.search(_WRITES, self._before)
            or re.match(made, self._after)
            or re.fullmatch(_OUTPUTS, lead_in)
            or (may_be_made and re.match(makes, lead_in))
        )

    @property
    def is_label(self) -> bool:
        """Whether it is only a link's text, or the caption of a block that holds the file."""
        following = self._text[self._span.end : self._span.end + 40]
        is_alone = re.fullmatch(r"[\s*`]*", self._before) and not self.is_in_block
        return bool(
            re.match(r"[`*]*\][(\[]", following)
            or (is_alone and re.match(r"[*`]*:[*`]*\s+```", following))
        )

    @property
    def is_quoted(self) -> bool:
        """Whether the words that point to it are in a quotation or a code span, like a sample's."""
        if self.code and not self.is_in_block:
            before = self._text[self.code.span.start : self._span.start][-_NEAR:]
            if re.search(_POINTS, before):
                return True
        is_open = self._before.count('"') % 2 and not self.is_in_block
        return bool(is_open and re.search(_POINTS, self._before.rpartition('"')[2]))

    @property
    def may_be_absent(self) -> bool:
        return is_hedged(self._text, self._span)

    @property
    def is_tested_for(self) -> bool:
        """Whether the text asks if this very file exists, and so has a way on without it."""
        asks = re.search(r"(?i)\b(?:if|whether) \W{0,3}\Z", self._before)
        return bool(asks and re.match(r"\W{0,3} (?:exists|does not exist)\b", self._after))

    @property
    def is_run(self) -> bool:
        if re.search(_RUNS, self._before):
            return True
        is_script = self._span.of(self._text).endswith((".sh", ".py", ".js", ".mjs", ".ps1"))
        start = r"\s*(?:\$ )?\"?\Z" if self.is_in_block else r"(?i).*(?:\b(?:run|execute):? |!)`\Z"
        return is_script and bool(re.match(start, self._before))

    @property
    def is_step(self) -> bool:
        """Whether its command is one to carry out, and not one that a sentence mentions."""
        return self.is_in_block or bool(
            re.search(r"(?i)(?:\b(?:run|execute)\b[^.`]{0,40}|!)`[^`]*\Z", self._before)
        )

    @property
    def is_pointed_to(self) -> bool:
        """Whether the model is told to read it."""
        return bool(re.search(_POINTS, self._before))

    @property
    def is_cited(self) -> bool:
        """Whether it is only given as the source of what the text says."""
        return bool(re.search(r"(?i)(?:\bdocumented in|\([^()]+ see) \W{0,3}\Z", self._before))

    @property
    def is_to_be_read(self) -> bool:
        """Whether reading it is a step, and no mere pointer."""
        return bool(re.search(r"(?i)\b(?:read|load) \W{0,3}\Z", self._before))

    @property
    def is_listed(self) -> bool:
        """Whether it opens a list item or a table's row, as in a list of bundled files."""
        return not self.is_in_block and bool(re.fullmatch(_ITEM, self._before))

    @property
    def heading(self) -> str:
        """The nearest heading above it."""
        start = self._text.rfind("\n##", 0, self._span.start) + 1
        line = line_around(self._text, start).of(self._text)[:_NEAR]
        return line if line.startswith("#") else ""

    @property
    def follows_a_move(self) -> bool:
        """Whether its code has changed directory, so that the path counts from somewhere else."""
        start = max(self.code.span.start, self._span.start - 2000) if self.code else 0
        return bool(self.code and re.search(r"\bcd ", self._text[start : self._span.start]))

    @property
    def is_in_project(self) -> bool:
        """Whether its block also builds or tests the user's project, and so runs there."""
        block = self.code.span if self.code and self.is_in_block else self._span
        start, end = self._span.start - 2 * _NEAR, self._span.end + 2 * _NEAR
        around = self._text[max(block.start, start) : min(block.end, end)]
        return bool(re.search(_PROJECT_TOOLS, around))

    @property
    def is_only_text(self) -> bool:
        """Whether a shell takes it for a comment's or a message's word, and opens no file."""
        return bool(re.search(r"""^\s*#|\b(?:echo|printf) ["'][^"'$`]*\Z""", self._before))

    @property
    def paragraph(self) -> Span:
        """Its list, table or paragraph."""
        start, end = self._span
        before = re.split(_BLANK_LINE, self._text[max(0, start - _LONGEST_LIST) : start])[-1]
        after = re.split(_BLANK_LINE, self._text[end : end + _LONGEST_LIST], maxsplit=1)[0]
        return Span(start - len(before), end + len(after))

    @property
    def nearby(self) -> str:
        """The text around it, about a paragraph."""
        return self._text[max(0, self._span.start - 2 * _NEAR) : self._span.end + _NEAR]

    def folders_with(self, name: str) -> list[str]:
        """Return the folders that the text around its list says hold a folder of this name."""
        start, end = self.paragraph
        around = self._text[max(0, start - _NEAR) : end + _NEAR]
        folders = re.findall(r"`([\w./-]++)`", around)
        return [f.removesuffix(f"/{name}/") for f in folders if f.endswith(f"/{name}/")]

    @property
    def is_anothers(self) -> bool:
        """Whether the text gives it an owner, such as "the `audit` skill's"."""
        before = self._text[max(0, self._span.start - 80) : self._span.start]
        owner = r"(?:`|-\w+|(?<!\b[Tt]his)(?<!\b[Tt]he) skill)['\u2019]s?\s+\W{0,3}\Z"
        owner += r"|`/[\w:-]+` `\Z"
        place = r"\W*(?:in|of|from) (?:the )?(?!this |the )\S+ (?:skill|plugin|repo)"
        return bool(re.search(owner, before) or re.match(place, self._after))

    @property
    def skill_beside(self) -> str | None:
        """The skill that is named beside it: "`kit:audit`", "`audit` skill:", "in `pr-audit`"."""
        if found := re.match(r"` (?:in|of|from) `(?:[\w-]+:)?(\w++-[\w-]++)`", self._after):
            return found[1]
        named = r"`(?:[\w-]+:([\w-]+)`|([\w-]+)` skill\b)[ :(>→—-]{1,4}`\Z"
        found = re.search(named, self._before)
        return found[1] or found[2] if found else None

    @property
    def is_placed(self) -> bool:
        """Whether the text says that it counts from the plugin."""
        return bool(re.match(r"\W*(?:in|of|from|at|under) (?:this|the) plugin", self._after))


@lru_cache(maxsize=1)
def _samples_with_code(text: str) -> list[Span]:
    """Return the blocks of Markdown that hold other blocks, pairing fences as their author does.

    CommonMark ends such a sample at the first inner block's end, and takes the rest for prose.
    """
    samples: list[Span] = []
    opened: list[re.Match[str]] = []
    is_nested = False
    for fence in islice(re.finditer(r"(?m)^[ \t]*+```(?!`)(\w*+)[^`\n]*+$", text), EXAMINED):
        if not opened or (fence[1] and opened[0][1] in ("markdown", "md")):
            is_nested = bool(opened)
            opened.append(fence)
        elif not fence[1]:
            start = opened.pop().start()
            samples += [Span(start, fence.end())] if is_nested and not opened else []
    return samples


def _on_its_line(text: str, span: Span) -> tuple[str, str]:
    before = text[max(0, span.start - _NEAR) : span.start].rpartition("\n")[2]
    return before, text[span.end : span.end + _NEAR].partition("\n")[0]


def _lead_in(text: str, span: Span) -> str:
    """Return the line that introduces the list in which a span lies, if it lies in one."""
    own, *above = text[max(0, span.start - 1000) : span.start].split("\n")[::-1]
    if not re.match(r"\s*(?:[-*@]|\d+\.)", own):
        return ""
    return next((row for row in above if not re.match(r"\s*(?:[-*] |@|\d+\.|$)", row)), "")
