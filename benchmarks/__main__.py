"""Measures slash-lsp beside its baselines, in one run, and prints a Markdown table. Linux only."""

import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from operator import truediv
from pathlib import Path
from statistics import median

from benchmarks.client import CHAT, Client
from benchmarks.corpus import (
    FOLDER,
    command_text,
    name_of,
    write_plugins,
    write_project,
    write_sources,
)
from benchmarks.growth import print_growth
from slash_lsp.hosts import host_names

SERVER = [str(Path(sys.executable).with_name("slash-lsp"))]
# The corpus is in Claude Code's folder, but only xcsh renders its Handlebars.
ON_XCSH = [*SERVER, "serve", "--host=xcsh"]
BARE = [sys.executable, str(Path(__file__).with_name("bare_server.py"))]
rows = []


class Timing(float):
    """A median in seconds, with the samples that it comes from."""

    def __new__(cls, samples):
        timing = super().__new__(cls, median(samples))
        timing.samples = samples
        return timing


def interleaved(rounds, *actions):
    """Each action's timing. They take turns, so that a change in load hits all alike."""
    samples = [[] for _ in actions]
    turns, chance = list(zip(actions, samples, strict=True)), random.Random(1)
    for _ in range(rounds):
        # In a fixed order, one would always pay for the end of the process before it.
        chance.shuffle(turns)
        for action, times in turns:
            start = time.perf_counter()
            afterwards = action()
            times.append(time.perf_counter() - start)
            if callable(afterwards):
                afterwards()
    return [Timing(times) for times in samples]


def ratio_row(measure, ours, baseline):
    """The ratio is taken within each round, which a change in load between rounds cannot skew."""
    shown = [f"{seconds * 1000:,.{0 if seconds > 0.05 else 1}f} ms" for seconds in (ours, baseline)]
    ratio = median(map(truediv, ours.samples, baseline.samples))
    rows.append((measure, *shown, f"{ratio:.2f}x"))


def first_completion(command, project, environment):
    client = Client(command, project, environment)
    client.open(CHAT, "/")
    while not client.at("completion", CHAT, 1)["items"]:
        pass
    return client.close


def run(command, project, environment):
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True)
    assert done.returncode in (0, 1) and done.stdout, done.stderr


def measure_clones(clones, environment, agnix):
    totals, skillsaw = [], str(Path(agnix).with_name("skillsaw"))
    for clone in clones:
        commands = ([*SERVER, "check"], [agnix, "."])
        times = interleaved(5, *(partial(run, each, clone, environment) for each in commands))
        totals.append(times)
    if totals:
        sides = ([each.samples for each in side] for side in zip(*totals, strict=True))
        sums = (Timing(list(map(sum, zip(*side, strict=True)))) for side in sides)
        ours, theirs = sums
        ratio_row("`check` on the published repositories together; `agnix .`", ours, theirs)
        (slow,) = interleaved(1, lambda: [run([skillsaw], each, environment) for each in clones])
        ratio_row("The same; skillsaw", Timing([ours]), slow)


def measure_hosts(root, environment):
    def check(host):
        project = write_project(root / host, 1000, host)
        return partial(run, [*SERVER, "check", f"--host={host}"], project, environment)

    times = interleaved(5, *map(check, host_names()))
    (fastest, first), *_, (slowest, last) = sorted(zip(times, host_names(), strict=True))
    ratio_row(f"`check`, 1,000 files, slowest (`{last}`); fastest (`{first}`)", slowest, fastest)


def measure_processes(small, large, environment, agnix):
    starts = [
        partial(first_completion, *pair, environment)
        for pair in ((ON_XCSH, small), (BARE, small), (ON_XCSH, large))
    ]
    ours, bare, tenfold = interleaved(21, *starts)
    ratio_row("Spawn to first completion, 1,000 commands; bare pygls", ours, bare)
    ratio_row("The same at 10,000; at 1,000", tenfold, ours)

    check = partial(run, [*SERVER, "check", "--host=xcsh"], environment=environment)
    for count, project, rounds in ((1000, small, 15), (10_000, large, 5)):
        peer = partial(run, [agnix, "."], project, environment)
        times = interleaved(rounds, partial(check, project), peer)
        ratio_row(f"`check`, {count:,} files; `agnix .`", *times)


def measure_requests(ours, bare, uri):
    typed = f"/{name_of(5001)} app.py errors"
    for client in (ours, bare):
        client.open(CHAT, typed)
        client.open("untitled:scattered", "/rvwch")
        client.open(uri, command_text(11))
    ours.expand(typed)
    ours.settle()
    requests = [(CHAT, 1), (CHAT, 4), ("untitled:scattered", 6)]
    assert all(ours.at("completion", *request)["items"] for request in requests)
    assert "app.py" in ours.at("hover", CHAT, 2)["contents"]["value"]
    completions = [partial(ours.at, "completion", *request) for request in requests]
    baseline, hover, *each = interleaved(
        300,
        partial(bare.at, "completion", CHAT, 1),
        partial(ours.at, "hover", CHAT, 2),
        *completions,
    )
    ratio_row(
        "Warm completion at 10,000, slowest of three queries; bare completion", max(each), baseline
    )
    ratio_row("Hover at 10,000; bare completion", hover, baseline)
    edits = interleaved(300, partial(ours.edit, uri), partial(bare.edit, uri))
    ratio_row("Edit to diagnostics at 10,000; bare publishing", *edits)


def measure_open_files(client, project, uri):
    (alone,) = interleaved(300, partial(client.edit, uri))
    for number in range(100, 299):
        client.open((project / FOLDER / f"{name_of(number)}.md").as_uri(), command_text(number))
    client.settle()
    (among_many,) = interleaved(300, partial(client.edit, uri))
    ratio_row("Edit to diagnostics with 200 files open; with one", among_many, alone)


def measure_disk_change(client, project, label, name):
    def change():
        text = f"Changed at {time.time()}"
        stem = name or f"new-{time.time_ns()}"
        (project / FOLDER / f"{stem}.md").write_text(text)
        while client.expand(f"/{stem}") != text:
            time.sleep(0.005)
        return client.settle

    (seconds,) = interleaved(5, change)
    rows.append((label, f"{seconds * 1000:.0f} ms", "", ""))


def measure_memory(client, uri):
    before = client.megabytes()
    for _ in range(5000):
        client.edit(uri)
    after = client.megabytes()
    rows.append(("Memory at 10,000 commands", f"{before:.0f} MB", "", ""))
    rows.append(("The same after 5,000 edits", f"{after:.0f} MB", "", ""))


def measure_idle(label, client):
    time.sleep(25)  # Until the walk has noticed the last change.
    client.settle()
    before = client.cpu_seconds()
    time.sleep(60)
    share = (client.cpu_seconds() - before) / 60
    rows.append((label, f"{share:.2%} of a core", "", ""))


def measure_plugins(root, environment):
    home = write_plugins(root / "home-with-plugins", 200)
    (project := root / "empty").mkdir()
    client = Client([*SERVER, "serve", "--host=claude"], project, environment | {"HOME": str(home)})
    try:
        assert client.expand("/plugin-199:run") == "plugin-199"
        measure_idle("Idle with 200 plugins", client)
    finally:
        client.close()


def measure_files(root, environment):
    project = write_sources(write_project(root / "sources", 1000), 100_000)
    client = Client([*SERVER, "serve", "--host=claude"], project, environment)
    texts = ("/rev", "See @", "See @rev", "See @99999", "See @-4321/", "See @nowhere")
    try:
        for number, text in enumerate(texts):
            client.open(f"slash:{number}", text)
        asks = [partial(client.at, "completion", f"slash:{n}", len(t)) for n, t in enumerate(texts)]
        client.open(CHAT, "")
        client.settle()
        (first,) = interleaved(1, asks[2])
        assert all(ask()["items"] for ask in asks[:-1])
        client.settle()
        command, *files = interleaved(300, *asks)
    finally:
        client.close()
    label = "Warm `@` completion at 100,000 files, slowest of five queries; a command's"
    ratio_row(label, max(files), command)
    rows.append(("The first `@`, which lists those files", f"{first * 1000:,.0f} ms", "", ""))


def main(agnix, clones):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        (root / "home").mkdir()
        environment = {"PATH": os.environ["PATH"], "HOME": str(root / "home")}
        small, large = write_project(root / "small", 1000), write_project(root / "large", 10_000)
        measure_processes(small, large, environment, agnix)
        measure_hosts(root, environment)
        measure_clones(clones, environment, agnix)
        ours, bare = (Client(command, large, environment) for command in (ON_XCSH, BARE))
        uri = (large / FOLDER / f"{name_of(11)}.md").as_uri()
        try:
            measure_requests(ours, bare, uri)
            measure_memory(ours, uri)
            measure_disk_change(
                ours, large, "A file changed on disk, until visible, at 10,000", name_of(12)
            )
            measure_disk_change(ours, large, "A file added on disk, until visible, at 10,000", None)
            measure_open_files(ours, large, uri)
            measure_idle("Idle at 10,000 commands", ours)
            for number in range(20_000):
                (large / "src" / str(number // 10) / str(number)).mkdir(parents=True)
            measure_idle("The same with 20,000 more source folders", ours)
        finally:
            ours.close()
            bare.close()
        measure_plugins(root, environment)
        measure_files(root, environment)
    print("| Measure; baseline | slash-lsp | Baseline | Ratio |\n|---|---|---|---|")
    for cells in rows:
        print(f"| {' | '.join(cells)} |")
    print()
    print_growth()


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), [Path(clone) for clone in sys.argv[2:]])
