from collections.abc import Iterator

from spack_repo.builtin.build_systems.bundle import BundlePackage
from spack_repo.hpcml.build_systems import compiler_bugs
from spack_repo.hpcml.build_systems.checks import Check, CheckedPackage

from spack.package import InstallError, default_args, depends_on, variant, version

#: Generation -> the GCCs that it works with, and those of them without known wrong results.
#: CUDA 12.1 takes none newer than 12, and CUDA 12.9 none newer than 14.
GENERATIONS = {"2026a": ("12:14", "12.4:12,13.3:14"), "2023a": ("12", "12.4:12")}


class MlCompiler(BundlePackage, CheckedPackage):
    """The GCC of an ml-stack: the machine's if that is sound, or else one that Spack builds."""

    homepage = "https://gcc.gnu.org"

    # Not sticky: it gives way where a site lets Spack build no GCC.
    variant("fixed", default=True, description="Have none of GCC's bugs that give wrong results")

    for generation, (usable, fixed) in GENERATIONS.items():
        version(generation)
        with default_args(type=("build", "run")):
            depends_on(f"gcc@{usable} languages=c,c++,fortran", when=f"@{generation}")
            depends_on(f"gcc@{fixed}", when=f"@{generation} +fixed")

    def exercise(self) -> list[str]:
        return [self.spec["gcc"].package.cxx, "--version"]

    def check_bugs(self) -> None:
        for bug in compiler_bugs.ALL:
            if bug.concerns(self.spec) and compiler_bugs.shows(self.spec["gcc"].package.cxx, bug):
                raise InstallError(f"this GCC has bug {bug.number}: {bug.symptom}")

    def more_checks(self) -> Iterator[Check]:
        if self.spec.satisfies("+fixed"):
            yield "bugs", self.check_bugs
