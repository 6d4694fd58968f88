"""Running a program for a limited time, and ending every process that it starts."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator

from slash_lsp.base import limits

_POLL_SECONDS = 0.01
_SET_QUOTA_AND_TERMINATE = 0x0101


def supervise(command: list[str], cwd: str, cancelled: threading.Event | None) -> int | None:
    """Run a command and return its exit status, or None if it was killed."""
    null = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=cwd, stdin=null, stdout=null, stderr=null, start_new_session=True
    )
    deadline = time.monotonic() + limits.SCRIPT_SECONDS
    stop = cancelled or threading.Event()
    with process, _ended_with_descendants(process):
        while process.poll() is None and time.monotonic() < deadline:
            if stop.wait(_POLL_SECONDS):
                break
        return process.returncode


@contextlib.contextmanager
def _ended_with_descendants(process: subprocess.Popen[bytes]) -> Iterator[None]:
    if sys.platform == "win32":
        import ctypes

        # A job, since `taskkill /T` cannot find the children of a process that has exited.
        kernel = ctypes.WinDLL("kernel32")
        job = kernel.CreateJobObjectW(None, None)
        handle = kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, 0, process.pid)
        kernel.AssignProcessToJobObject(job, handle)
        kernel.CloseHandle(handle)
        try:
            yield
        finally:
            kernel.TerminateJobObject(job, 1)
            kernel.CloseHandle(job)
            process.kill()
    else:
        try:
            yield
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
