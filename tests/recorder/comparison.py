"""Compare slash-lsp with a real agent on generated commands."""

from itertools import islice

from tests.cases import (
    predict_context,
    predict_expansion,
    predict_listing,
    read_cases,
    replace_text,
    stage,
    write_cases,
)
from tests.recorder.driver import find_driver
from tests.recorder.generator import trials
from tests.recorder.layouts import layout
from tests.recorder.recording import record, record_in_turn, scratch_root, verdict
from tests.recorder.skill_sets import skill_set


def compare(host, installation, count, seed):
    """Yield each trial as a recorded case of its own, with slash-lsp's answer."""
    driver = find_driver(host)
    chosen = islice(trials(driver, seed), count)
    while batch := list(islice(chosen, driver.batch)):
        cases = [_case(driver, trial, seed) for trial in batch]
        # One root and one agent for the whole batch, since starting one takes seconds.
        merged = {
            "git": True,
            "files": {name: text for case in cases for name, text in case["files"].items()},
            "expansions": [case["expansions"][0] for case in cases],
        }
        seen = record(host, installation, merged)["expansions"]
        for case, expansion, predicted in zip(cases, seen, _predict(host, merged), strict=True):
            yield case | {"expansions": [expansion]}, verdict(expansion), predicted


def compare_listings(host, installation, count, seed):
    """Yield each set of skills as a recorded case, with slash-lsp's `context`."""
    for case in recorded_sets(host, installation, count, seed):
        with scratch_root() as box:
            staged = stage(box, host, case)
            view = box.view(is_installed=case.get("installed", False))
            predicted = predict_context(view, staged["context"])
            yield case, replace_text(predicted, str(box.root), "{ROOT}")


def recorded_sets(host, installation, count, seed):
    driver = find_driver(host)
    cases = (skill_set(driver, seed, number) for number in range(count))
    while batch := list(islice(cases, driver.sets_per_root)):
        yield from record_in_turn(host, installation, batch)


def recorded_layouts(host, installation, count, seed, store):
    """Yield each layout as a recorded case. One that is in the file `store` is not played again."""
    driver, waiting = find_driver(host), {}
    kept = {case["id"]: case for case in read_cases(store)} if store and store.exists() else {}
    for case in (layout(driver, seed, number) for number in range(count)):
        if _question(kept.get(case["id"], {})) == _question(case):
            yield kept[case["id"]]
        else:
            waiting.setdefault(repr((case.get("cwd"), case.get("env"))), []).append(case)
    for alike in map(iter, waiting.values()):
        while batch := list(islice(alike, driver.layouts_per_root)):
            for case in record_in_turn(host, installation, batch):
                kept[case["id"]] = case
                if store:
                    write_cases(store, kept.values())
                yield case


def layout_differences(host, case):
    """Yield what was asked, what the agent did, and what slash-lsp says, where those differ."""
    with scratch_root() as box:
        staged = stage(box, host, case)
        view = box.view(is_installed=case.get("installed", False))
        if "listing" in staged:
            yield from _listing_differences(view, staged["listing"])
        if (seen := staged.get("context")) and seen != (ours := predict_context(view, seen)):
            yield "the listing of skills", seen, ours
        for one in staged["expansions"]:
            if (predicted := predict_expansion(view, one["input"])) != verdict(one):
                pair = replace_text([verdict(one), predicted], str(box.root), "{ROOT}")
                yield repr(one["input"]), *pair


def _listing_differences(view, seen):
    ours = predict_listing(view, seen)
    for name in sorted(seen.keys() | ours.keys()):
        pair = seen.get(name, False), ours.get(name, False)
        # A description of None is one that the agent made up, or does not show.
        if pair[0] != pair[1] and not (pair[0] is None and name in ours):
            yield f"{name!r} in the listing", *pair


def _question(case):
    """Return a case less the agent's answers."""
    lines = [one["input"] for one in case.get("expansions", ())]
    return case | {"listing": {}, "context": {}, "expansions": lines}


def _case(driver, trial, seed):
    files, line = driver.trial(*trial)
    return {
        "id": f"generated-{seed}-{trial.name}",
        "about": "A generated command.",
        "git": True,
        "files": files,
        "expansions": [{"input": line}],
    }


def _predict(host, case):
    with scratch_root() as box:
        staged = stage(box, host, case)
        view = box.view()
        answers = [predict_expansion(view, one["input"]) for one in staged["expansions"]]
        return replace_text(answers, str(box.root), "{ROOT}")
