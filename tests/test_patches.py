import shutil

import pytest
from conftest import hpcml, succeeds

from hpcml import catalogue, paths
from hpcml.cli import main

CSTDINT = "patches/sentencepiece/include-cstdint.patch"
HEADER = "sentencepiece/src/sentencepiece_processor.h"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the repository to break, without the patches whose source is out of reach."""
    copy = tmp_path / "a checkout"
    for name in ("packages", "patches", "spack_repo"):
        shutil.copytree(paths.ROOT / name, copy / name, symlinks=True)
    shutil.copy(paths.ROOT / "repo.yaml", copy)
    for name in ("packages/py_torch", "patches/py-torch"):
        shutil.rmtree(copy / name)
    monkeypatch.chdir(copy / "packages")
    return copy


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_our_patches_are_in_order(spack):
    output = succeeds(hpcml("patches", "--check", cwd=paths.ROOT))
    assert f"{CSTDINT}: applies to 0.2.0" in output
    for file in paths.ROOT.glob("patches/*/*"):
        assert f"{file.relative_to(paths.ROOT)}: " in output


@pytest.mark.parametrize(
    "text",
    ["sentencepiece", "UINT32_T", "a.h:168:3: error: ‘uint32_t’ does not name\n  a type; did you"],
)
def test_search(capsys, text):
    assert main(["patches", text]) == 0
    output = capsys.readouterr().out
    assert CSTDINT in output and "z3" not in output


def test_search_without_a_match(capsys):
    assert main(["patches", "no such", "[error"]) == 1
    assert capsys.readouterr().out == "No patch matches.\n"


@pytest.mark.parametrize("field", catalogue.FIELDS)
def test_an_incomplete_header_is_named(checkout, capsys, field):
    edit(checkout / CSTDINT, f"{field}:", "Other:")
    assert main(["patches", "--check"]) == 1
    assert f"! {CSTDINT}: its header lacks {field}" in capsys.readouterr().out


def test_a_header_saved_on_windows_reads_the_same(checkout):
    clean = catalogue.read(checkout / CSTDINT)
    (checkout / CSTDINT).write_text(clean.path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert catalogue.read(checkout / CSTDINT) == clean


def test_unused_and_stale_patches_are_named(spack, checkout, capsys):
    shutil.copy(checkout / CSTDINT, checkout / "patches/sentencepiece/stray.patch")
    edit(checkout / CSTDINT, "When: @0.2.0", "When: @0.2.0:0.2.1")
    edit(checkout / "patches/sentencepiece/reuse-lattice.patch", "When: ", "When: +tcmaloc ")
    edit(checkout / "patches/z3/no-pkg-resources.patch", "When: @4.12.2", "When: @3")
    assert main(["patches", "--check"]) == 1
    faults = [line for line in capsys.readouterr().out.splitlines() if line.startswith("!")]
    assert faults == [
        f"! {CSTDINT}: does not apply to 0.2.1: it is already upstream",
        "! patches/sentencepiece/reuse-lattice.patch: sentencepiece has no variant tcmaloc",
        "! patches/sentencepiece/stray.patch: no recipe uses it",
        "! patches/z3/no-pkg-resources.patch: no version in the recipe of z3 is @3+python",
    ]


@pytest.mark.parametrize(
    ("includes", "verdict"),
    [
        ("#include <cstring>", "still applies"),
        ("#include <cstdint>\n#include <cstring>", "already upstream"),
        (None, "broken"),
    ],
)
def test_a_new_version_in_a_folder_or_an_archive(checkout, tmp_path, capsys, includes, verdict):
    for other in set(checkout.glob("patches/sentencepiece/*")) - {checkout / CSTDINT}:
        other.unlink()
    file = tmp_path / "new" / HEADER
    file.parent.mkdir(parents=True)
    before = "#ifndef SENTENCEPIECE_PROCESSOR_H_\n#define SENTENCEPIECE_PROCESSOR_H_\n"
    after = "#include <memory>\n#include <string>\n"
    text = f"// new\n{before}\n{includes}\n{after}" if includes else "rewritten\n"
    file.write_text(text)
    archive = shutil.make_archive(tmp_path / "new", "gztar", tmp_path, "new")
    for source in (tmp_path / "new", archive):
        status = main(["patches", "--against=sentencepiece@9", f"--source={source}"])
        first, *details = capsys.readouterr().out.splitlines()
        assert (status, first) == (not includes, f"{CSTDINT}: {verdict}")
        assert ("Hunk #1 FAILED" in "".join(details)) == (not includes)
    assert file.read_text() == text


def test_a_new_version_of_the_recipe(spack, capsys):
    assert main(["patches", "--against", "sentencepiece@0.2.1"]) == 0
    assert f"{CSTDINT}: already upstream\n" in capsys.readouterr().out
    assert main(["patches", "--against", "sentencepiece@7"]) == 1
    assert "has no version 7" in capsys.readouterr().err


def test_spack_sees_a_patch_change_without_its_recipe(spack, checkout, tmp_path):
    def patches():
        option = f"--config=repos:hpcml:{checkout}/spack_repo/hpcml"
        node = type(spack)(spack.spack, option).solve("--fresh sentencepiece@0.2.0")[
            "sentencepiece"
        ]
        return node["patches"]

    before = patches()
    edit(checkout / CSTDINT, "+#include <cstdint>", "+#include <stdint.h>")
    assert len(set(patches()) - set(before)) == 1
