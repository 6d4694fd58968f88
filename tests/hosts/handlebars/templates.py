"""Seeded random templates: mostly sound, some with one slip, some plain soup."""

PATHS = [
    *["args", "arguments", "ARGUMENTS", "this", ".", "nope", "args.length", "args.[0]", "args.[1]"],
    *["../args", "../this", "../../arguments", "@index", "@key", "@first", "@last", "@../index"],
    *["@root.args", "@root.arguments.[0]", "this.length", "length", "item", "i", "item.length"],
    *["[args]", "./args", "k", "a.b.c", "args/[0]", "@first.x", "../k", "é"],
]
LITERALS = [
    *["0", "1", "2", "-1", "1.5", "0.0000001", "100000000000000000000000", "true", "false"],
    *["null", "undefined", '""', '"a"', '"1"', "'b c'", r'"q\"r"', '"0x1f"', '" 2 "', '"😀"'],
]
INLINE = {"arg": 1, "len": 1, "not": 1, "default": 2, "join": 2, "add": 2, "sub": 2, "lookup": 2}
INLINE |= {"pluralize": 3, "includes": 2, "escapeXml": 1, "log": 1, "nope": 0}
BLOCKS = {"if": 1, "unless": 1, "each": 1, "with": 1, "ifAny": 2, "ifAll": 2, "has": 2, "list": 1}
BLOCKS |= {"table": 1, "codeblock": 0, "xml": 1, "args": 0, "nope": 0, "arguments": 0, "this": 0}
TEXT = ["a", " ", "\n", "\n", "  ", "\n  ", " x \n", "\t", "\n\n", "}", "\\", "1", "\u00a0", "<&>"]
SOUP = [
    *["{{", "}}", "{{{", "}}}", "{{{{", "}}}}", "#", "/", "^", "else", "~", "!", "--", ">", "*"],
    *["(", ")", "=", "|", " as ", "@", ".", "..", "[", "]", '"', "'", "\\", " ", "\n", "&", "\0"],
    *["if ", "args", "a", "1", "this", "{{#if a}}", "{{/if}}", "{{else}}", "{{{{/a}}}}"],
]
WORDS = [[], ["a"], ["a", "b c"], ["1", "2", "1"], ["0", "😀é"]]


class Generator:
    def __init__(self, random):
        self.pick = random.choice
        self.random = random

    def chance(self, share):
        return self.random.random() < share

    def case(self):
        if self.chance(0.1):
            template = "".join(self.random.choices(SOUP, k=self.random.randint(1, 9)))
        else:
            template = self.program(3)
            if self.chance(0.3):
                template = '{{#*inline "p"}}' + self.program(2) + "{{/inline}}" + template
            if self.chance(0.15):
                at = self.random.randint(0, len(template))
                template = (
                    template[:at] + self.pick([*SOUP, ""]) + template[at + self.pick([0, 1]) :]
                )
        return template, self.pick(WORDS)

    def program(self, depth):
        return "".join(self.statement(depth) for _ in range(self.random.randint(0, 4)))

    def tag(self, content):
        before, after = ("~" if self.chance(0.1) else "" for _ in range(2))
        tag = "{{" + before + content + after + "}}"
        return (
            self.pick(["\n", "\n  ", " "]) + tag + self.pick(["\n", " \n"])
            if self.chance(0.3)
            else tag
        )

    def statement(self, depth):
        roll = self.random.random()
        if roll < 0.25:
            return self.pick(TEXT)
        if roll < 0.45:
            return self.tag(
                self.pick(["{}", "{}", " {} ", "&{}", "{{{}}}"]).format(self.pick(PATHS))
            )
        if roll < 0.6:
            return self.tag(self.call(INLINE, 2))
        if roll < 0.65:
            return self.tag(self.pick(["! note ", "!-- }} --", "!", "jsonStringify args"]))
        if roll < 0.68:
            return self.pick(["\\{{x}}", "\\\\{{args}}", "{{{{if 1}}}} {{x}}\n{{{{/if}}}}"])
        if roll < 0.70:
            return self.tag(
                self.pick(["> p", "> p args", "> p k=1", "> @partial-block", '> (default "p" 1)'])
            )
        if depth == 0:
            return self.pick(TEXT)
        if roll < 0.73:
            return self.tag("#> p") + self.program(depth - 1) + self.tag("/p")
        return self.block(depth - 1)

    def block(self, depth):
        call = self.call(BLOCKS, 1)
        if self.chance(0.12):
            operator = self.pick(["==", "!=", "<", ">", "<=", ">=", "<>"])
            call = f'when {self.value(1)} "{operator}" {self.value(1)}'
        names = " as |item i|" if self.chance(0.15) else ""
        text = self.tag(self.pick("#######^") + call + names) + self.program(depth)
        while self.chance(0.15):
            text += self.tag("else " + self.call(BLOCKS, 1)) + self.program(depth)
        if self.chance(0.4):
            text += self.tag(self.pick(["else", "^"])) + self.program(depth)
        return text + self.tag("/" + call.split()[0])

    def call(self, helpers, depth):
        name = self.pick(list(helpers))
        count = helpers[name] + (self.pick([-1, 1]) if self.chance(0.03) else 0)
        parts = [name, *(self.value(depth) for _ in range(count))]
        if self.chance(0.15):
            key = self.pick(["prefix", "suffix", "join", "headers", "lang", "includeZero"])
            parts.append(f"{key}={self.value(0)}")
        return " ".join(parts)

    def value(self, depth):
        if depth and self.chance(0.2):
            return f"({self.call(INLINE, depth - 1)})"
        return "args" if self.chance(0.25) else self.pick(self.pick([PATHS, LITERALS]))
