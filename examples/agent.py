"""A tiny agent of your own, with xcsh's commands. Its "model" just prints."""

from pathlib import Path

from slash_lsp import Session, Workspace

example = Path(__file__).parent / "xcsh"
workspace = Workspace(example / "project", host="xcsh", home=example / "home")
workspace.register_extension("ping", lambda text: print("pong", text))
workspace.register_custom("next", lambda words: f"/release-notes {int(words[0]) + 1}.0")

session = Session(
    workspace,
    send=lambda text: print("send:", text),
    steer=lambda text: print("steer:", text),
    follow_up=lambda text: print("follow up:", text),
)
session.prompt("/ping hello")
session.prompt("/next 1")

session.streaming = True
session.prompt("Keep it short.", streaming_behavior="steer")

session.streaming = False
session.queue("/review app.py")
session.queue("Then run the tests.")
session.replay(will_retry=True)
