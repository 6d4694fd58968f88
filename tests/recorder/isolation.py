"""Keep the agent off the network."""

import os
import socket
import subprocess
import sys


def rerun_isolated(arguments):
    """Replace this process with the recorder in a network namespace of its own."""
    # Only root may make a network namespace without also making a user namespace.
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    command = ["unshare", "--net", *user, sys.executable, "-m", "tests.recorder", *arguments]
    os.execvpe("unshare", command, {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"})


def start_loopback():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Refusing to start the agent: this network namespace has more than loopback.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
