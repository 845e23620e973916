"""The checks that end every install, and that ``spack test run`` repeats."""

import functools
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Callable

from spack_repo.hpcml.build_systems import emulation, linkage
from spack_repo.hpcml.build_systems.ccache import CachedPackage
from spack_repo.hpcml.build_systems.failures import ExplainedPackage
from spack_repo.hpcml.build_systems.hashing import HashedPackage

from spack.package import (
    InstallError,
    SkipTest,
    environment_modifications_for_specs,
    run_after,
    test_part,
    tty,
    which_string,
    working_dir,
)

#: A check that takes longer than this many seconds has hung.
TIMEOUT = 900

#: How many lines of its output a failed check gives as its reason.
QUOTED = 9

#: Results of the last install, relative to the prefix.
RESULTS = ".spack/hpcml-checks.json"

#: The checks that depend on where a binary lands. The others prove only the binary itself.
OF_THE_PLACE = ("libraries", "features", "gpu", "allreduce")

Check = tuple[str, Callable[[], None]]


class IllegalInstruction(InstallError):
    pass


class CheckedPackage(CachedPackage, ExplainedPackage, HashedPackage):
    """Base class for recipes. A check raises to fail, or raises ``SkipTest`` if it cannot run."""

    #: How the names of plugins start that load only where the machine has what they need.
    plugins: tuple[str, ...] = ()

    def exercise(self) -> list[str]:
        """The command that uses the software and fails unless it is what the spec says.

        It runs in an empty folder, directly and under qemu, so it must not rely on child
        processes. The default is the recipe's ``checks/exercise.py``, given each variant.
        """
        return [self.python_path, self.check_file("exercise.py"), *self.variant_arguments()]

    def allowed_libraries(self) -> set[str]:
        """Names that need not be in the run path."""
        return set()

    def prepare_checks(self) -> None:
        """Called once, after the install and in the build's environment."""

    def more_checks(self) -> Iterator[Check]:
        """Further checks of this recipe. They run only on a CPU that can run the target."""
        return iter(())

    @property
    def python_path(self) -> str:
        """Spack's own virtual environment hides what is installed in an external Python."""
        python, *_ = self.spec.dependencies("python-venv") or [self.spec["python"]]
        return str(python.package.command.path)

    @property
    def site_packages(self) -> Path:
        return Path(self.prefix, self.spec["python"].package.platlib)

    def check_file(self, name: str) -> str:
        return os.path.join(self.package_dir, "checks", name)

    def variant_arguments(self) -> list[str]:
        """The version, then ``+on``, ``~off`` or ``name=value`` for each variant."""
        return [str(self.spec.version), *map(str, self.spec.variants.values())]

    def run_as_user(self, *command: str, **variables: str) -> None:
        """Run a command with what ``spack load`` sets, and nothing of the build's environment."""
        environment = {"PATH": os.defpath, "HOME": os.getcwd(), "TMPDIR": os.getcwd()}
        # A batch system says with these which GPUs are ours.
        environment.update((k, v) for k, v in os.environ.items() if k.endswith("_VISIBLE_DEVICES"))
        loaded = environment_modifications_for_specs(self.spec, set_package_py_globals=False)
        loaded.append_path("PYTHONPATH", os.path.join(os.path.dirname(__file__), "for_checks"))
        loaded.apply_modifications(environment)
        environment.update(variables, PYTHONDONTWRITEBYTECODE="1")
        try:
            result = subprocess.run(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                timeout=TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            raise InstallError(f"{command[0]} did not end within {TIMEOUT} s") from None
        lines = [line for line in result.stdout.splitlines() if "TCG doesn't support" not in line]
        # The end goes into the error alone, or it would pass for a failure before this one.
        quoted = QUOTED if result.returncode > 0 else 0
        print(*lines[: max(len(lines) - quoted, 0)], sep="\n")
        if result.returncode == -signal.SIGILL:
            raise IllegalInstruction(f"{command[0]} died: Illegal instruction")
        if result.returncode < 0:
            raise InstallError(f"{command[0]} died: {signal.strsignal(-result.returncode)}")
        if result.returncode:
            raise InstallError("\n".join(lines[-QUOTED:]) or f"{command[0]} failed without a word")

    def compiler_path(self, language: str) -> str:
        """The compiler that built the package, without Spack's wrapper."""
        path = getattr(self.spec[language].package, {"c": "cc", "cxx": "cxx"}[language])
        if not os.path.exists(path):
            raise SkipTest(f"the compiler {path} is not on this machine")
        return str(path)

    def build_with_cmake(self) -> str:
        """Build the recipe's ``checks/CMakeLists.txt`` as a user would. Returns its program."""
        folders = [self.spec["cmake"].prefix.bin, *os.get_exec_path()]
        cmake = which_string("cmake", path=folders)
        if not cmake:
            raise SkipTest("CMake is not on this machine")
        compiler = self.compiler_path("cxx")
        self.run_as_user(cmake, "-S", self.check_file(""), "-B", "build", CXX=compiler)
        self.run_as_user(cmake, "--build", "build")
        return os.path.abspath("build/check")

    def _check_libraries(self) -> None:
        faults = list(linkage.faults(self.spec))
        if faults:
            raise InstallError("\n".join(faults[:10]))

    def _check_emulated(self) -> None:
        qemu = emulation.emulator(self.spec)
        if not qemu:
            raise SkipTest(f"no qemu-user on PATH can emulate {self.spec.target}")
        self.run_as_user(*qemu, *self.exercise())

    def _natively(self, check: Callable[[], None]) -> None:
        try:
            if emulation.host_may_run(self.spec):
                return check()
        except IllegalInstruction:
            if emulation.host_can_run(self.spec):
                raise
        raise SkipTest(f"this CPU cannot run {self.spec.target} code")

    def _checks(self) -> Iterator[Check]:
        yield "libraries", self._check_libraries
        native = ("features", lambda: self.run_as_user(*self.exercise()))
        for name, check in (native, *self.more_checks()):
            yield name, functools.partial(self._natively, check)
        if not emulation.is_host(self.spec):
            yield "emulated", self._check_emulated

    @run_after("install")
    def check_install(self) -> None:
        self.prepare_checks()
        self._record_checks({})

    def _post_buildcache_install_hook(self) -> None:
        """Spack calls this after it has relocated a binary. A failure undoes the install."""
        file = Path(self.prefix, RESULTS)
        built = json.loads(file.read_text()) if file.exists() else {}
        self._record_checks(
            {name: r for name, r in built.items() if r == "passed" and name not in OF_THE_PLACE}
        )

    def _record_checks(self, kept: dict[str, str]) -> None:
        results = self._run_checks(kept)
        file = Path(self.prefix, RESULTS)
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(results, indent=1))

    def _run_checks(self, kept: dict[str, str]) -> dict[str, str]:
        results = dict(kept)
        for name, check in self._checks():
            if name in kept:
                continue
            try:
                _run_apart(check)
                results[name] = "passed"
            except SkipTest as reason:
                results[name] = f"not run: {reason}"
            except InstallError as error:
                raise InstallError(f"{self.name} failed its check '{name}':\n{error}") from None
            report = tty.msg if results[name] == "passed" else tty.warn
            report(f"{self.name}: check '{name}' {results[name]}")
        return results

    def test_checks(self) -> None:
        """repeat the checks of the install"""
        for name, check in self._checks():
            with test_part(self, f"test_checks_{name}", purpose=name):
                _run_apart(check)


def _run_apart(check: Callable[[], None]) -> None:
    with tempfile.TemporaryDirectory() as folder, working_dir(folder):
        check()
