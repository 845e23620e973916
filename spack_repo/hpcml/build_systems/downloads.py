"""Addresses of files where builtin's ``pypi`` attribute does not serve."""

from types import SimpleNamespace
from urllib.parse import quote

from spack_repo.builtin.build_systems.python import _url

#: The day of trixie's release. Unlike Debian's mirrors, its snapshots never drop a file.
DEBIAN_POOL = "https://snapshot.debian.org/archive/debian/20250809T000000Z/pool"


def sdist_url(project: str, file: str) -> str:
    return str(_url(SimpleNamespace(pypi=f"{project}/{file}")))


def wheel_url(file: str) -> str:
    if "+cpu" in file:
        return f"https://download.pytorch.org/whl/cpu/{quote(file)}"
    project, *_, python_tag, _, _ = file.split("-")
    return sdist_url(project, file).replace("/source/", f"/{python_tag}/")


def debian_url(file: str, area: str = "main") -> str:
    name = file.partition("_")[0]
    letter = name[:4] if name.startswith("lib") else name[0]
    return f"{DEBIAN_POOL}/{area}/{letter}/{name}/{file}"
