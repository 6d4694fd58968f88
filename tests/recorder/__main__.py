"""`make record`: install an agent, cut the network off, and play cases or generated commands."""

import argparse
import difflib
import re
import subprocess
import sys
from pathlib import Path

from tests.cases import FOLDER, read_cases, write_cases
from tests.recorder.comparison import (
    compare,
    compare_listings,
    layout_differences,
    recorded_layouts,
)
from tests.recorder.driver import driver_names, find_driver
from tests.recorder.isolation import rerun_isolated, start_loopback
from tests.recorder.recording import differences, expansions_of, record

AGENTS = Path(__file__).resolve().parents[2] / ".tools/agents"


def main():
    if sys.argv[1:2] == ["xcsh"]:
        sys.exit("`xcsh` is a documented design, with no program to record. Try HOST=xcsh-17.")
    options = _parser().parse_args()
    if not options.installation:
        installation = install(options.host, options.version)
        rerun_isolated([*sys.argv[1:], "--installation", str(installation)])
    start_loopback()
    print(f"Recording {options.installation.name}.", flush=True)
    if options.layouts:
        return play_layouts(options)
    if options.skill_sets:
        return play_skill_sets(options)
    return play_generated(options) if options.fuzz else play_cases(options)


def install(host, version):
    driver = find_driver(host)
    version = driver.latest_version() if version == "latest" else version or driver.version
    folder = AGENTS / f"{host}-{version}"
    if not (folder / ".installed").exists():
        folder.mkdir(parents=True, exist_ok=True)
        try:
            driver.install(folder, version)
        except subprocess.CalledProcessError:
            package = f"{driver.package}@{version}"
            sys.exit(f"Could not install {package}. `npm install {package}` may show why.")
        (folder / ".installed").touch()
    return folder


def play_cases(options):
    played = expansions = different = failed = 0
    for path in [options.cases] if options.cases else sorted(FOLDER.rglob(f"{options.host}.jsonl")):
        cases = read_cases(path)
        for position, case in enumerate(cases):
            if not re.search(options.only, case["id"]):
                continue
            if not expansions_of(case) and not {"listing", "context", "subagents"} & set(case):
                continue
            if reason := dict(find_driver(options.host).unplayable).get(case["id"]):
                print(f"{case['id']}: not played, since {reason}.")
                continue
            played += 1
            try:
                recorded = record(options.host, options.installation, case)
            except RuntimeError as error:
                _show(f"{case['id']}: the agent failed", error=str(error))
                failed += 1
                continue
            expansions += len(expansions_of(case))
            found = list(differences(case, recorded))
            for asked, wanted, seen in found:
                _show(f"{case['id']}: {asked}", case=wanted, agent=seen)
            different += bool(found)
            if found and options.write:
                cases[position] = recorded
                write_cases(path, cases)
    if not played:
        sys.exit("No case to play.")
    ending = "written" if options.write else "different"
    print(f"{played} cases with {expansions} expansions played; {different} {ending}.")
    if failed:
        print(f"The agent failed on {failed} of them.")
    return 1 if failed or (different and not options.write) else 0


def play_generated(options):
    different = []
    results = compare(options.host, options.installation, options.fuzz, options.seed)
    for case, seen, predicted in results:
        if seen != predicted:
            different.append(case)
            title = f"{case['id']}: {case['expansions'][0]['input']!r}"
            _show(title, files=case["files"], agent=seen, ours=predicted)
            if options.cases:
                write_cases(options.cases, different)
    print(f"{options.fuzz} expansions from seed {options.seed}; {len(different)} different.")
    return 1 if different else 0


def play_skill_sets(options):
    different, count = [], options.skill_sets
    for case, predicted in compare_listings(
        options.host, options.installation, count, options.seed
    ):
        if (seen := case["context"]) != predicted:
            different.append(case)
            lines = difflib.unified_diff(*(c["text"].split("\n") for c in (seen, predicted)), n=0)
            used = seen.get("used"), predicted.get("used")
            _show(case["id"], used=used, diff=[line[:300] for line in lines][2:8])
            if options.cases:
                write_cases(options.cases, different)
    print(f"{count} sets of skills from seed {options.seed}; {len(different)} different.")
    return 1 if different else 0


def play_layouts(options):
    host, count, lines, different = options.host, options.layouts, 0, 0
    for case in recorded_layouts(host, options.installation, count, options.seed, options.cases):
        found = list(layout_differences(host, case))
        for asked, seen, predicted in found:
            _show(f"{case['id']}: {asked}", agent=seen, ours=predicted)
        lines += len(case["expansions"])
        different += bool(found)
    print(f"{count} layouts with {lines} names from seed {options.seed}; {different} different.")
    return 1 if different else 0


def _show(title, **values):
    print(title, *(f"  {name:5} {value!r}" for name, value in values.items()), sep="\n", flush=True)


def _parser():
    parser = argparse.ArgumentParser(prog="python -m tests.recorder", description=__doc__)
    add = parser.add_argument
    add("host", choices=driver_names())
    add("--version", help="a release, or `latest`; the default is the pinned one")
    add("--only", default="", help="play the cases whose id matches this pattern")
    add("--cases", type=Path, help="play this file; or keep generated differences in it")
    add("--write", action="store_true", help="save what the agent does into the cases")
    add("--fuzz", type=int, help="compare slash-lsp with the agent on this many generated commands")
    add("--skill-sets", type=int, help="compare the listing on this many generated sets of skills")
    add("--layouts", type=int, help="compare names and precedence on this many generated layouts")
    add("--seed", type=int, default=1)
    add("--installation", type=Path, help=argparse.SUPPRESS)
    return parser


if __name__ == "__main__":
    sys.exit(main())
