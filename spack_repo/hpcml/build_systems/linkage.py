"""Finds shared libraries that an install takes from outside its spec."""

import functools
import itertools
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from spack.package import NoLibrariesError, Spec, parse_elf

#: The C library, the compiler's C++ runtime and the GPU driver belong to the machine.
OF_THE_MACHINE = re.compile(
    r"(ld-linux.*|ld64|lib(c|m|mvec|dl|rt|pthread|util|resolv|gcc_s|stdc\+\+|cuda|nvidia-ml))\.so"
)

#: What the standard for wheels also leaves to the machine.
MANYLINUX = {"libz.so.1"}

#: Prefixes that hold far more than one package.
SYSTEM = ("/", "/usr", "/usr/local")

#: How an executable or a shared library starts. Object files have another type.
LOADABLE = re.compile(rb"\x7fELF.{12}[\x02\x03]\x00", re.DOTALL)


def _elf_files(prefix: str) -> Iterator[Path]:
    for folder, _, names in os.walk(prefix):
        for file in (Path(folder, name) for name in names):
            if not file.is_symlink():
                with file.open("rb") as stream:
                    if LOADABLE.match(stream.read(18)):
                        yield file


def resolved(file: Path) -> dict[str, str]:
    """Where the loader finds each library when the environment gives it no help."""
    listing = subprocess.run(
        ["ldd", file], capture_output=True, text=True, env={"PATH": os.defpath}
    )
    return dict(re.findall(r"^\s*(\S+) => (/.*) \(0x", listing.stdout, re.MULTILINE))


def _system_libraries(dependency: Spec) -> set[str]:
    """An external in /usr vouches for its own libraries, not for all of /usr."""
    try:
        files = [Path(library).resolve() for library in dependency.libs]
    except NoLibrariesError:
        return set()
    # An MPI lists only its C library. libmpi_cxx or libmpichcxx is beside it.
    bindings = (file.parent.glob(f"{file.name.partition('.')[0]}*cxx.so*") for file in files)
    return {os.path.realpath(file) for file in itertools.chain(files, *bindings)}


def library_folders(specs: Iterable[Spec]) -> list[str]:
    """For a run path, so without CUDA's stubs."""
    folders = (folder for spec in specs for folder in spec.libs.directories)
    return [folder for folder in folders if "stubs" not in Path(folder).parts]


def faults(spec: Spec) -> Iterator[str]:
    """One line for each foreign or missing library, and each CUDA stub folder in a run path."""
    nodes = list(spec.traverse(deptype=("link", "run")))
    prefixes = tuple(
        os.path.realpath(node.prefix) + os.sep for node in nodes if node.prefix not in SYSTEM
    )
    system = [node.name for node in spec.traverse(deptype="link") if node.prefix in SYSTEM]
    libraries_of = functools.cache(lambda name: _system_libraries(spec[name]))

    allowed = spec.package.allowed_libraries()

    for file in _elf_files(spec.prefix):
        with file.open("rb") as stream:
            elf = parse_elf(stream, dynamic_section=True)
        for folder in os.fsdecode(elf.dt_rpath_str if elf.has_rpath else b"").split(":"):
            if Path(folder).name == "stubs":
                yield f"{file} has the CUDA stub folder {folder} in its run path"
        names = map(os.fsdecode, elf.dt_needed_strs if elf.has_needed else [])
        needed = [name for name in names if not OF_THE_MACHINE.match(name)]
        if file.name.startswith(spec.package.plugins):
            continue
        needed = [name for name in needed if name not in allowed]
        found = resolved(file) if needed else {}
        for name in needed:
            if name not in found:
                yield f"{file} needs {name}, which its run path does not lead to"
                continue
            path = os.path.realpath(found[name])
            # Looking for a package's libraries in /usr is slow: begin with the likely owner.
            owners = sorted(system, key=lambda owner: owner not in name)
            if not path.startswith(prefixes) and all(path not in libraries_of(o) for o in owners):
                yield f"{file} loads {found[name]}, which is not part of the spec"
