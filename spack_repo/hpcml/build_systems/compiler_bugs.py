"""GCC bugs that give wrong results silently.

Distributions backport fixes, so the compiler is tried on a reproducer. Its version is not asked.
"""

import functools
import os
import re
import subprocess
import tempfile
from typing import NamedTuple

from spack.package import InstallError, Spec, tty

REPRODUCERS = os.path.join(os.path.dirname(__file__), "reproducers")


class Bug(NamedTuple):
    number: int  #: in GCC's Bugzilla
    symptom: str
    fixed_in: str
    feature: str = ""  #: archspec's name for the CPU feature that exposes it
    flags: tuple[str, ...] = ()  #: what the reproducer is compiled with
    assembly: str = ""  #: the pattern of wrong code, for a reproducer that is not run
    workaround: tuple[str, ...] = ()

    def concerns(self, spec: Spec) -> bool:
        return not self.feature or self.feature in spec.target


LOADS = Bug(99754, "vector loads land in the wrong lane", "11.3", "sse2", ("-O2",))
DESTRUCTORS = Bug(112301, "a returned object is destroyed twice", "12.4 or 13.3", flags=("-O2",))
BLENDS = Bug(
    112443,
    "vector blends are inverted",
    "12.4 or 13.3",
    "avx512bw",
    ("-O2", "-mavx2"),
    workaround=("-include" + os.path.join(REPRODUCERS, "112443.h"),),
)
ALIGNMENT = Bug(
    114566,
    "vector loops use aligned stores on unaligned arrays",
    "11.5, 12.4 or 13.3",
    "avx512f",
    ("-O3", "-mavx512f", "-malign-data=abi", "-S"),
    assembly=r"(?s)vmovaps\s+%ymm.*\.comm\s+\w*table,\d+,16\b",
    workaround=("--param=vect-epilogues-nomask=0",),
)
ALL = (LOADS, DESTRUCTORS, BLENDS, ALIGNMENT)


@functools.cache
def shows(compiler: str, bug: Bug, *more_flags: str) -> bool:
    """Whether a C++ compiler gets the bug's reproducer wrong."""
    source = os.path.join(REPRODUCERS, f"{bug.number}.cpp")
    with tempfile.TemporaryDirectory() as folder:
        output = os.path.join(folder, "reproducer")
        subprocess.run([compiler, *bug.flags, *more_flags, source, "-o", output], check=True)
        if bug.assembly:
            with open(output) as listing:
                return bool(re.search(bug.assembly, listing.read()))
        return subprocess.run([output]).returncode == 1


def affects(spec: Spec, bug: Bug, *more_flags: str) -> bool:
    """Whether the spec's own compiler has the bug, on the spec's target."""
    compiler = spec["cxx"]
    exposed = compiler.name == "gcc" and bug.concerns(spec)
    return exposed and shows(compiler.package.cxx, bug, *more_flags)


def safe_flags(spec: Spec) -> list[str]:
    """Flags that avoid the vector bugs of the spec's compiler. Raises if no flag does."""
    flags: list[str] = []
    for bug in (LOADS, BLENDS, ALIGNMENT):
        if not affects(spec, bug):
            continue
        if affects(spec, bug, *bug.workaround):
            raise InstallError(
                f"{spec['cxx'].package.cxx} has GCC bug {bug.number}: {bug.symptom}. "
                f"Build with GCC {bug.fixed_in}, or newer: `spack install gcc@12.5`, "
                f"then add `%gcc@12.5` to the {spec.name} spec."
            )
        if any(re.search(r"\s", flag) for flag in bug.workaround):
            raise InstallError(f"Spack cannot pass on a path with a space: move {REPRODUCERS}")
        tty.msg(f"Working around GCC bug {bug.number}: {bug.symptom}")
        flags += bug.workaround
    return flags


def with_safe_flags(spec: Spec, name: str, flags: list[str]) -> list[str]:
    """For a ``flag_handler``."""
    compiles = name in ("cflags", "cxxflags") and not spec.satisfies("+wheel")
    return flags + safe_flags(spec) if compiles else flags
