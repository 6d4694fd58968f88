"""xcsh 17, as `xcsh --mode rpc`. It keeps the protocol and the settings of oh-my-pi."""

from tests.recorder.driver import npm_install
from tests.recorder.drivers.omp import Omp


class Xcsh(Omp):
    package = "@f5xc-salesdemos/xcsh"
    version = "17.4.4"
    program = "xcsh"
    listing_pattern = rf"{Omp.listing_pattern}|(?<=in their domain:\n).*?(?=\n+# Tools$)"
    unplayable = (("plugin-null-entry", "xcsh crashes as it starts, before it loads commands"),)

    @classmethod
    def install(cls, folder, version):
        npm_install(folder, f"{cls.package}@{version}", *cls.companions)

    def listing(self):
        raise NotImplementedError("xcsh lists its commands only in its terminal interface")


DRIVER = Xcsh
