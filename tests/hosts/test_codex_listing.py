"""What Codex's listing says of each skill. The conformance cases hold its text."""

import json

import pytest

from slash_lsp.hosts.codex import HOST, PORTABLE_SCHEMA

CONFIG, A = "~/.codex/config.toml", ".agents/skills/a/SKILL.md"
POLICY = ".agents/skills/a/agents/openai.yaml"
MANUAL = "policy:\n  allow_implicit_invocation: false\n"
DESCRIBED = "features.omit_skill_descriptions = false\n"
ALONE = "skills.bundled.enabled = false\n"


@pytest.fixture(autouse=True)
def on_codex(box):
    box.host = "codex"


def skill(description="d", body="Text"):
    return f"---\ndescription: {description}\n---\n{body}"


def listing(box, config="", model=None, **descriptions):
    files = {f".agents/skills/{name}/SKILL.md": skill(text) for name, text in descriptions.items()}
    return box.write({**files, CONFIG: config}).view().catalog.skill_listing(model)


def states(found):
    return {each.entry.name: each.state for each in found.entries}


def test_by_default_a_skill_is_listed_by_name_and_lacks_no_room(box):
    found = listing(box, a="x" * 2000)
    (listed,) = found.entries
    assert (listed.state, listed.size, listed.missing) == ("name-only", 7, 0)
    assert "omit_skill_descriptions" in listed.reason
    assert (found.model, found.budget, found.unit) == ("gpt-6.3-astra", 5440, "tokens")
    assert (found.bundled, found.excess) == (50, 0)
    assert box.marks(A) == []


def test_bundled_descriptions_count_by_their_size(box):
    assert listing(box, DESCRIBED, a="d").bundled == 432


def test_unpacked_bundled_skills_count_once_and_stay_out_of_the_text(box):
    box.write({"~/.codex/skills/.system/imagegen/SKILL.md": skill()})
    found = listing(box, a="d")
    assert (list(states(found)), found.bundled) == (["imagegen", "a"], 0)
    assert "imagegen" not in found.text
    assert states(listing(box, ALONE))["imagegen"] == "hidden"


@pytest.mark.parametrize(
    ("config", "model", "budget"),
    [
        ('model = "gpt-6.2-sol"', None, 10_000),
        ('model = "gpt-6.2-sol"', "gpt-5.5", 5440),
        ("", "openai/gpt-6.2-sol-fast", 10_000),
        ("model_context_window = 2000000", None, 17_440),
        ("model_context_window = 2000000", "other", 5440),
        ("skills.max_context_tokens = 50000", None, 10_000),
        ("model = 1\nmodel_context_window = true\nskills = []\nfeatures = 'x'", None, 5440),
        ("skills.max_context_tokens = -1\nskills.bundled = 1", None, 5440),
    ],
)
def test_the_budget(box, config, model, budget):
    found = listing(box, config, model, a="d")
    assert found.budget == budget
    assert any("does not know" in note for note in found.notes) == (model == "other")


def test_shortening_by_the_excess_is_just_enough(box):
    config = ALONE + DESCRIBED + "skills.max_context_tokens = 100"
    found = listing(box, config, a="short", b="x" * 800)
    assert states(found) == {"a": "full", "b": "cut"}
    assert (found.used, found.excess) == (100, found.entries[1].missing)
    assert not listing(box, config, b="x" * (800 - 4 * found.excess)).squeezed
    assert listing(box, config, b="x" * (804 - 4 * found.excess)).excess == 1


def test_the_last_names_are_left_out(box):
    found = listing(box, ALONE + DESCRIBED + "skills.max_context_tokens = 8", a="x" * 40, b="d")
    assert states(found) == {"a": "name-only", "b": "omitted"}
    assert [(each.size, each.missing) for each in found.entries] == [(7, 10), (0, 8)]


@pytest.mark.parametrize(
    ("files", "config", "cause"),
    [
        ({POLICY: MANUAL}, "", "agents/openai.yaml"),
        ({POLICY: "policy: {products: [chatgpt]}"}, "", "policy.products"),
        ({}, "skills.include_instructions = false", "skills.include_instructions"),
        ({}, 'skills.config = [{name = "a", enabled = false}]', "skills.config"),
    ],
)
def test_a_hidden_skill_names_the_cause_and_has_no_cut(box, files, config, cause):
    (listed,) = listing(box.write(files), DESCRIBED + config, a="x" * 2000).entries
    assert (listed.state, listed.size) == ("hidden", 0)
    assert cause in listed.reason
    assert box.marks(A) == []


def test_a_listed_description_is_marked_from_its_cut(box):
    (listed,) = listing(box, DESCRIBED, a=f">\n  {'é' * 1000}\n  {'x' * 20}the rest").entries
    assert (listed.state, listed.missing) == ("cut", 0)
    assert box.marks(A) == [("frontmatter-value", "the rest")]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (MANUAL.replace("false", '"false"'), "allow_implicit_invocation"),
        (MANUAL + "interface:\n  default_prompt: [a]", "default_prompt"),
        (MANUAL + "dependencies:\n  tools: [git]", "tools"),
    ],
)
def test_a_bad_value_that_undoes_the_policy_is_marked(box, text, key):
    assert states(listing(box.write({POLICY: text}), a="d")) == {"a": "name-only"}
    assert box.marks(POLICY) == [("settings", key)]


@pytest.mark.parametrize(("product", "is_named"), [("web", True), ("sk-12345", False)])
def test_an_unknown_product_is_named_if_it_is_a_word(box, product, is_named):
    policy = f"policy: {{allow_implicit_invocation: false, products: [codex, {product}]}}"
    listing(box.write({POLICY: policy}), a="d")
    (problem,) = box.problems(POLICY)
    assert (product in problem.message) == is_named


@pytest.mark.parametrize(("end", "marks"), [("", []), ("\n\n", []), ("é lost\n", ["é lost"])])
def test_an_agent_plugins_skill_is_marked_from_its_cut(box, end, marks):
    manifest = json.dumps({"$schema": PORTABLE_SCHEMA, "name": "kit"})
    text = skill(body="").ljust(7999, "x") + end
    box.write({"plugin.json": manifest, "skills/a/SKILL.md": text})
    assert box.marks("skills/a/SKILL.md") == [("template-drops-text", mark) for mark in marks]


@pytest.mark.parametrize(
    ("end", "severity"),
    [
        ("## Links\n\n- [Limits](https://example.com)\n* Waiting: `waiting.md`\n", "hint"),
        ("## More\n| Audits | `audit` |\n\n- `tools/lint`: The linter\n", "hint"),
        ("## More\n- Never run `deploy`\n", "warning"),
        ("## Links\n\n- [Limits](https://example.com)\n- Never deploy unasked.\n", "warning"),
        pytest.param("- [Limits](https://example.com)\n" * 40, "warning", id="long"),
    ],
)
def test_a_cut_that_loses_only_a_few_links_is_a_hint(box, end, severity):
    manifest = json.dumps({"$schema": PORTABLE_SCHEMA, "name": "kit"})
    text = skill(body="").ljust(7995, "x") + "\n" + end
    box.write({"plugin.json": manifest, "skills/a/SKILL.md": text})
    (problem,) = box.problems("skills/a/SKILL.md")
    assert (problem.span.start, problem.severity) == (8000, severity)


def test_a_package_is_listed_alike_wherever_it_lies(box):
    box.write({".codex-plugin/plugin.json": '{"name": "kit"}'})
    box.write({"skills/a/SKILL.md": skill(), "skills/b/SKILL.md": skill()})
    found = HOST.lister(None)(box.view(is_installed=True).catalog.entries, None)
    assert found.text.endswith("- kit:a: (file: r1/a/SKILL.md)\n- kit:b: (file: r1/b/SKILL.md)")
    assert box.root.as_posix() not in found.text


@pytest.mark.parametrize(("length", "bare", "described"), [(130, 0, 0), (132, 0, 1), (133, 1, 1)])
def test_a_long_table_of_roots_takes_from_the_budget(box, length, bare, described):
    # The words before the list are longer with descriptions, so the two forms round apart.
    root = box.path(".agents/skills").as_posix()
    if len(root) + 1 >= length:
        pytest.skip("The scratch folder's path is too long")
    box.project /= "p" * (length - len(root) - 1)
    for config, overhead in ((ALONE, bare), (ALONE + DESCRIBED, described)):
        found = listing(box, config, a="d")
        assert found.used - found.entries[0].size == overhead
