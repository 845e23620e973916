"""Finds files among the source packages of the archives that apt is configured with."""

import functools
import lzma
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hpcml.sources.mirror import Fetch, Wanted

#: apt's own downloader, which knows its proxies, credentials and transports.
HELPER = "/usr/lib/apt/apt-helper"

#: A Debian archive has more suites than the machine uses. Our PyTorch repack needs the first two.
MORE_SUITES = ("trixie", "bookworm", "oldstable", "stable", "testing", "unstable")

CHECKSUM = re.compile(r" ([0-9a-f]{64}) +\d+ (\S+)$")


def download(url: str, file: Path) -> None:
    # A file: address would give a link to the archive's file, where copy: gives a copy.
    command = [HELPER, "-o", "Acquire::Retries=0", "download-file", re.sub("^file:", "copy:", url)]
    if subprocess.run([*command, file], capture_output=True).returncode:
        raise OSError(f"apt could not get {url.rpartition('/')[2]}")


def parse_sources(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The checksum and the path in the archive of each file in a ``Sources`` index."""
    files: list[tuple[str, str]] = []
    directory = ""
    for line in (*lines, ""):
        if found := CHECKSUM.match(line):
            files.append((found[1], found[2]))
        elif line.startswith("Directory:"):
            directory = line.split()[1]
        elif not line.strip():
            yield from ((sha256, f"{directory}/{name}") for sha256, name in files)
            files = []


def _read(url: str) -> bytes:
    """An index, or nothing: many archives lack a suite, or carry no sources."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            download(url, Path(folder, "index"))
        except OSError:
            return b""
        return Path(folder, "index").read_bytes()


@functools.cache
def _release(archive: str, suite: str) -> str:
    return _read(f"{archive}dists/{suite}/Release").decode(errors="replace")


def _configured() -> list[tuple[str, ...]]:
    if not shutil.which("apt-get"):
        return []
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"]
    listing = subprocess.run(query, capture_output=True, text=True).stdout
    return sorted({tuple(words) for words in map(str.split, listing.splitlines()) if words[1:]})


def _indexes(configured: tuple[str, ...]) -> set[tuple[str, str]]:
    """The archive and the path of each ``Sources`` index that a line of sources.list leads to."""
    archive, suite = configured
    is_debian = re.search(r"^Label: Debian$", _release(archive, suite), re.M)
    found = set()
    for name in (suite, *MORE_SUITES) if is_debian else (suite,):
        release = _release(archive, name)
        # stable and trixie may be one suite.
        codename = re.search(r"^Codename: (\S+)" if is_debian else "(?!)", release, re.M)
        for path in re.findall(r"\S+/source/Sources\.xz$", release, re.M):
            found.add((archive, f"dists/{codename[1] if codename else name}/{path}"))
    return found


class DebianArchives:
    def __init__(self, files: list[Wanted]) -> None:
        checksums = {sha256 for file in files for sha256 in (file.sha256, *file.versions)}

        def search(index: tuple[str, str]) -> list[tuple[str, str]]:
            archive, path = index
            try:
                text = lzma.decompress(_read(archive + path)).decode(errors="replace")
            except lzma.LZMAError:
                self.unread.append(path)
                return []
            listed = parse_sources(text.splitlines())
            return [(sha256, archive + name) for sha256, name in listed if sha256 in checksums]

        self.unread: list[str] = []
        self.urls: dict[str, set[str]] = {}
        with ThreadPoolExecutor(4) as pool:
            indexes = set().union(*pool.map(_indexes, _configured()))
            for matches in pool.map(search, indexes):
                for sha256, url in matches:
                    self.urls.setdefault(sha256, set()).add(url)
        if not indexes:
            self.unread.append("any source index")

    def offers(self, wanted: Wanted) -> Iterator[tuple[str, Fetch]]:
        for url in sorted(self.urls.get(wanted.sha256 or "", ())):
            yield "apt's archive", functools.partial(download, url)
        if self.unread:
            wanted.notes.append(f"could not read {', '.join(sorted(self.unread))} through apt")
        others = [v for sha256, v in wanted.versions.items() if sha256 in self.urls]
        wanted.notes += [
            f"apt's archive has another version: add ^{wanted.package}@{version}"
            for version in others[:1]
            if version != wanted.version
        ]
