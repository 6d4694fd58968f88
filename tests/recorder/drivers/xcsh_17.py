"""xcsh 17, as `xcsh --mode rpc`. It keeps the protocol and the settings of oh-my-pi.

Run from source with the native addon of oh-my-pi 14.9.9, it lists `k.md` before `k/k.md`. Its own
addon does the reverse, so a layout with that clash shows a false difference.
"""

from tests.recorder.driver import npm_install
from tests.recorder.drivers.omp import Omp

_SKILL_SWITCHES = ("PiUser", "PiProject", "ClaudeUser", "ClaudeProject", "CodexUser")


class Xcsh(Omp):
    package = "@f5xc-salesdemos/xcsh"
    version = "17.4.4"
    program = "xcsh"
    listing_pattern = rf"{Omp.listing_pattern}|(?<=in their domain:\n).*?(?=\n+# Tools$)"
    unplayable = (("plugin-null-entry", "xcsh crashes as it starts, before it loads commands"),)
    project_settings = "settings.json"
    layout_listing = "context"
    layout_settings = (
        *Omp.layout_settings,
        *({"skills": {f"enable{name}": False}} for name in _SKILL_SWITCHES),
    )

    @classmethod
    def install(cls, folder, version):
        npm_install(folder, f"{cls.package}@{version}", *cls.companions)

    @classmethod
    def layout(cls, items, chance):
        fields, names = super().layout(items, chance)
        # Only its terminal interface runs a skill. The model's listing shows which ones won.
        return fields, [name for name in names if not name.startswith("skill:")]

    def listing(self):
        raise NotImplementedError("xcsh lists its commands only in its terminal interface")

    @property
    def _process(self):
        # Unlike omp, it asks for no summaries of skills, so one process can answer everything.
        return self._reading_process


DRIVER = Xcsh
