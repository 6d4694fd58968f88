import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks only on Linux")

# In a process of its own, as one that has threads never forks.
PROGRAM = """
import os, signal
from slash_lsp.cli.parallel import map_forked
os.sched_getaffinity = lambda pid: range(3)
parent = os.getpid()
def work(item):
    {}
    return item, os.getpid()
items, workers = zip(*map_forked(work, range(1001)))
print(items == tuple(range(1001)), len(set(workers)))
"""


def run(statement):
    program = PROGRAM.format(statement)
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("statement", "workers"),
    [
        ("pass", 3),
        ("if item == 500 and os.getpid() != parent: os.kill(os.getpid(), signal.SIGKILL)", 2),
        ("if os.getpid() != parent: raise MemoryError", 1),
    ],
)
def test_every_result_arrives_in_order_whatever_becomes_of_a_worker(statement, workers):
    done = run(statement)
    assert (done.stdout, done.stderr) == (f"True {workers}\n", "")


def test_an_error_in_a_workers_share_is_raised_once():
    done = run("if item == 500: raise ValueError('item 500')")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.count("Traceback") == done.stderr.count("ValueError: item 500") == 1
