import os
import sys
import zipfile
from pathlib import Path

from spack_repo.builtin.build_systems.generic import Package
from spack_repo.hpcml.build_systems import linkage
from spack_repo.hpcml.build_systems.checks import CheckedPackage
from spack_repo.hpcml.build_systems.downloads import wheel_url
from spack_repo.hpcml.build_systems.edits import replace

from spack.package import (
    Executable,
    LibraryList,
    Prefix,
    Spec,
    depends_on,
    find_libraries,
    host_platform,
    install,
    install_tree,
    license,
    mkdirp,
    provides,
    requires,
    version,
)

RELEASE = "0.3.33.112.0"
#: CPU family -> the wheel's checksum, and the instruction that jumps to another library.
FAMILIES = {
    "x86_64": ("51acd522a889444584e712e01c5ff3eb44eb4625a642a876885d32511fc97e90", "jmp {}@PLT"),
    "aarch64": ("0622d3ea71710d694f36786d51c31668ba4c93489c0ac24d0c17376f1c9a87ca", "b {}"),
}
FAMILY = str(host_platform().default_target().family)
PREFIX = "scipy_"


class OpenblasBin(Package, CheckedPackage):
    """The OpenBLAS binary that NumPy and SciPy ship, under the standard BLAS and LAPACK names.

    It needs no Fortran compiler, and picks its kernels for the CPU at run time.
    """

    homepage = "https://github.com/MacPython/openblas-libs"

    license("BSD-3-Clause")

    if FAMILY in FAMILIES:
        platform = f"manylinux_2_27_{FAMILY}.manylinux_2_28_{FAMILY}"
        version(
            "0.3.33",
            sha256=FAMILIES[FAMILY][0],
            url=wheel_url(f"scipy_openblas32-{RELEASE}-py3-none-{platform}.whl"),
            expand=False,
        )

    provides("blas", "lapack")
    requires("platform=linux")
    depends_on("c", type="build")

    def install(self, spec: Spec, prefix: Prefix) -> None:
        with zipfile.ZipFile(self.stage.archive_file) as wheel:
            wheel.extractall()
        install_tree("scipy_openblas32/include", prefix.include)
        for header in ("cblas.h", "lapack.h", "lapacke.h"):
            replace(prefix.include.join(header), PREFIX, "")
        # The wheel's own CMake and pkg-config files give the prefixed names.
        mkdirp(prefix.lib.pkgconfig)
        install("scipy_openblas32/lib/*.so*", prefix.lib)
        self.link_standard_names(prefix)

        Path(prefix.lib.pkgconfig, "openblas.pc").write_text(
            f"Name: openblas\nDescription: OpenBLAS\nVersion: {spec.version}\n"
            f"Libs: -L{prefix.lib} -lopenblas\nCflags: -I{prefix.include}\n"
        )

    def link_standard_names(self, prefix: Prefix) -> None:
        """Make libopenblas.so, in which dgemm_ jumps to scipy_dgemm_, and so on."""
        real = prefix.lib.join("libscipy_openblas.so")
        symbols = Executable("nm")("--dynamic", "--defined-only", real, output=str).split()
        jump = FAMILIES[FAMILY][1]
        lines = ['.section .note.GNU-stack,"",%progbits', ".text"]
        for symbol in (symbol for symbol in symbols if symbol.startswith(PREFIX)):
            name = symbol.removeprefix(PREFIX)
            lines.append(f".globl {name}; .type {name},%function; {name}: {jump.format(symbol)}")
        Path("names.s").write_text("\n".join(lines) + "\n")
        link = ["-shared", "-Wl,-soname,libopenblas.so", f"-L{prefix.lib}", "-lscipy_openblas"]
        Executable(os.environ["CC"])("names.s", *link, "-o", prefix.lib.join("libopenblas.so"))

    @property
    def libs(self) -> LibraryList:
        return find_libraries("libopenblas", self.prefix.lib)

    def allowed_libraries(self) -> set[str]:
        return linkage.MANYLINUX

    def exercise(self) -> list[str]:
        return [sys.executable, self.check_file("exercise.py"), self.libs[0]]
