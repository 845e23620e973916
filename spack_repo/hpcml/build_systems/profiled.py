"""Profile-guided and link-time optimisation, for a recipe that builds with CMake."""

import os
import shlex
import subprocess
from collections.abc import Iterator

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.hpcml.build_systems import emulation

from spack.package import (
    InstallError,
    conflicts,
    create_builder,
    default_args,
    determine_number_of_jobs,
    host_platform,
    requires,
    run_before,
    variant,
    working_dir,
)

ALWAYS = "-fno-semantic-interposition"
#: Code that the training never reaches, or that differs for the target, is optimised as usual.
USE = (
    "-flto=auto -fprofile-use -fprofile-partial-training -fprofile-correction "
    "-Wno-missing-profile -Wno-coverage-mismatch"
)


class ProfiledPackage(CMakePackage):
    #: The CMake targets that the training runs.
    trained: tuple[str, ...]

    # Not sticky, so that another compiler turns it off.
    variant("pgo", default=True, description="Build twice, the second time from a profile")
    # Not `requires("%cxx=gcc")`: Spack could then add nothing to an environment that has this.
    with default_args(when="+pgo", msg="+pgo needs GCC 10 or newer"):
        requires("%gcc@10:")
        conflicts("%cxx=llvm")

    def training(self) -> Iterator[list[str]]:
        """Typical commands. They run in the build folder, where this may write their inputs."""
        raise NotImplementedError

    def runnable_here(self) -> str:
        """A flag that lets this CPU run the first build, whatever the target."""
        if emulation.host_can_run(self.spec):
            return ""
        level = min(host_platform().default_target().generic, self.spec.target.generic)
        return str(level.optimization_flags("gcc", str(self.spec["cxx"].version)).split()[0])

    @run_before("build", when="+pgo")
    def train(self) -> None:
        # ccache would give the two builds different paths, and GCC would reject the profile.
        os.environ["CCACHE_DISABLE"] = "1"
        cmake = self.spec["cmake"].command
        jobs = str(determine_number_of_jobs(parallel=True))
        with working_dir(create_builder(self).build_directory):
            cmake(".", f"-DCMAKE_CXX_FLAGS={ALWAYS} -fprofile-generate {self.runnable_here()}")
            cmake("--build", ".", "--parallel", jobs, "--target", *self.trained)
            for command in self.training():
                if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
                    raise InstallError(f"The training for +pgo failed: {shlex.join(command)}")
            cmake(".", f"-DCMAKE_CXX_FLAGS={ALWAYS} {USE}")
