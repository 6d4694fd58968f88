"""Compare slash-lsp with a real agent on generated commands."""

from itertools import islice

from tests.cases import predict_context, predict_expansion, replace_text, stage
from tests.recorder.driver import find_driver
from tests.recorder.generator import trials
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
        if len(batch) == 1:
            yield record(host, installation, batch[0])
        else:
            yield from record_in_turn(host, installation, batch)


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
