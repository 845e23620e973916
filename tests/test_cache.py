"""Installs from a signed build cache."""

import json

import pytest
from conftest import new_key, succeeds


@pytest.fixture(scope="module")
def cache(spack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    builder = spack.with_store(folder)
    new_key(spack, folder)
    (folder / "sample.json").write_text(succeeds(builder("spec", "--json", "sample+more")))
    succeeds(builder("install", folder / "sample.json"))
    succeeds(
        builder(
            "buildcache", "push", folder / "cache", "sample", SPACK_GNUPGHOME=folder / "keyring"
        )
    )
    return folder


def install(spack, cache, folder, keyring=None, **variables):
    """What Spack said, and the prefixes that it left."""
    node = spack.with_store(folder, mirrors={"site": (cache / "cache").as_uri()})
    keyring = keyring or cache / "keyring"
    result = node(
        "install", "--cache-only", cache / "sample.json", SPACK_GNUPGHOME=keyring, **variables
    )
    return result, list(folder.glob("store/*/sample-*"))


def test_the_checks_run_again_where_the_binary_lands(spack, cache, tmp_path):
    result, [prefix] = install(spack, cache, tmp_path)
    succeeds(result)
    assert json.loads((prefix / ".spack/hpcml-checks.json").read_text())["features"] == "passed"


def test_only_the_checks_that_the_builder_left_open_are_added(spack, cache, tmp_path):
    [built] = cache.glob("store/*/sample-*/.spack/hpcml-checks.json")
    assert json.loads(built.read_text())["extension"] == "not run: not here"
    result, [prefix] = install(spack, cache, tmp_path, SAMPLE_FAULT="landed")
    succeeds(result)
    results = json.loads((prefix / ".spack/hpcml-checks.json").read_text())
    assert results["cmake"] == results["extension"] == "passed"


def test_a_binary_that_fails_its_checks_there_is_not_installed(spack, cache, tmp_path):
    result, prefixes = install(spack, cache, tmp_path, SAMPLE_FAULT="node")
    assert "failed its check 'features'" in result.stdout + result.stderr
    assert result.returncode and not prefixes


def test_an_unknown_key_is_refused(spack, cache, tmp_path):
    result, prefixes = install(spack, cache, tmp_path, tmp_path / "empty")
    assert result.returncode and not prefixes


@pytest.mark.parametrize("part", ["binary", "manifest"])
def test_tampering_is_refused(spack, cache, tmp_path, part):
    [file] = cache.glob("cache/*/manifests/spec/sample/*")
    honest = file.read_bytes()
    changed = honest.replace(b'"version"', b' "version"')
    if part == "binary":
        checksum = json.loads(honest[honest.index(b"{") : honest.rindex(b"}") + 1])["data"][0][
            "checksum"
        ]
        [file] = cache.glob(f"cache/blobs/*/*/{checksum}")
        honest = file.read_bytes()
        changed = honest[:4] + b"time" + honest[8:]  # Still a sound gzip file.
    file.write_bytes(changed)
    result, prefixes = install(spack, cache, tmp_path)
    file.write_bytes(honest)
    assert result.returncode and not prefixes
