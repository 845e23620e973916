import os
from collections.abc import Iterator
from pathlib import Path

from spack_repo.builtin.build_systems.python import PythonExtension
from spack_repo.hpcml.build_systems.checks import Check, CheckedPackage
from spack_repo.hpcml.build_systems.downloads import sdist_url
from spack_repo.hpcml.build_systems.edits import substitute
from spack_repo.hpcml.build_systems.patches import PatchedPackage, use_patches
from spack_repo.hpcml.build_systems.profiled import ProfiledPackage
from spack_repo.hpcml.packages.z3.training import problems

from spack.package import (
    conflicts,
    depends_on,
    extends,
    install,
    license,
    mkdirp,
    run_after,
    variant,
    version,
)

#: Version -> the name and checksum of the z3-solver sdist, which holds the C++ source.
RELEASES = {
    "4.15.4": ("z3_solver", "928c29b58c4eb62106da51c1914f6a4a55d0441f8f48a81b9da07950434a8946"),
    "4.12.2": ("z3-solver", "65ab47a0a8ef0bfb80db0670775beb11b32c3c0ae4b35943e44121f4af7ef411"),
}


class Z3(ProfiledPackage, PythonExtension, CheckedPackage, PatchedPackage):
    """The Z3 theorem prover. One library serves CMake, `import z3` and pip's z3-solver."""

    homepage = "https://github.com/Z3Prover/z3"
    root_cmakelists_dir = "core"
    trained = ("shell",)

    license("MIT")

    for release, (stem, checksum) in RELEASES.items():
        version(release, sha256=checksum, url=sdist_url("z3-solver", f"{stem}-{release}.0.tar.gz"))

    variant("python", default=True, sticky=True, description="Install the Python bindings")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.16:", type="build")
    depends_on("python", type="build")
    extends("python", when="+python")

    conflicts("%gcc@:9", when="@4.15:", msg="Z3 4.15 needs C++20")

    use_patches("z3", "no-pkg-resources")

    def patch(self) -> None:
        # The bindings search the working folder, PATH and more for any libz3.
        library = ascii(self.prefix.lib).replace("\\", r"\\\\")
        generator = "core/scripts/update_api.py"
        substitute(generator, r"(?s)^_default_dirs = \[.*?\]", f"_default_dirs = [{library}]")

    def cmake_args(self) -> list[str]:
        off = """
            Z3_BUILD_TEST_EXECUTABLES Z3_ENABLE_EXAMPLE_TARGETS Z3_INCLUDE_GIT_DESCRIBE
            Z3_INCLUDE_GIT_HASH Z3_USE_LIB_GMP
        """.split()
        return [
            self.define_from_variant("Z3_BUILD_PYTHON_BINDINGS", "python"),
            self.define("Z3_BUILD_LIBZ3_SHARED", True),
            self.define("CMAKE_INSTALL_LIBDIR", "lib"),
            self.define("CMAKE_INSTALL_PYTHON_PKG_DIR", str(self.site_packages)),
            self.define("PYTHON_EXECUTABLE", self.python_path),
            self.define("Python3_EXECUTABLE", self.python_path),
            *(self.define(name, False) for name in off),
        ]

    def training(self) -> Iterator[list[str]]:
        for problem, text in problems():
            Path(f"{problem}.smt2").write_text(text)
            yield ["./z3", f"{problem}.smt2"]

    def exercise(self) -> list[str]:
        if self.spec.satisfies("~python"):
            return [self.prefix.bin.z3, self.check_file("problem.smt2")]
        return [
            self.python_path,
            self.check_file("exercise.py"),
            str(self.version),
            self.spec[self.name].libs[0],
        ]

    def more_checks(self) -> Iterator[Check]:
        yield "cmake", lambda: self.run_as_user(self.build_with_cmake(), str(self.version))

    @run_after("build", when="+python")
    def register_with_pip(self) -> None:
        """Without this, pip would install a second Z3 for whatever requires z3-solver."""
        folder = Path(self.site_packages, f"z3_solver-{self.version}.0.dist-info")
        mkdirp(str(folder))
        install(os.path.join(self.stage.source_path, "PKG-INFO"), str(folder / "METADATA"))
        (folder / "INSTALLER").write_text("spack\n")
        (folder / "top_level.txt").write_text("z3\n")
