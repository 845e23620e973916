"""`hpcml rebuilds` on a real install tree: app -> middle -> base, and app -> other."""

import hashlib
import json
import shlex
import shutil
import tarfile

import pytest
from conftest import hpcml, succeeds

RECIPE = """
from spack_repo.builtin.build_systems.generic import Package
from spack.package import *

class {name}(Package):
    url = "file://{archive}"
    version("1", sha256="{sha256}")
    variant("fast", default=True, description="a")
    variant("extra", default=False, description="b")
    {more}
    def install(self, spec, prefix):
        install("file", prefix)
"""
NEEDS = {"app": ["middle", "other"], "middle": ["base"], "base": [], "other": []}
MARK = "    def install("


class Site:
    def __init__(self, spack, folder):
        self.folder, self.repo = folder, folder / "spack_repo/site"
        self.options = {"SPACK_USER_CONFIG_PATH": folder}
        self.spack = lambda *arguments: succeeds(spack(*arguments, **self.options))
        (folder / "file").write_text("old\n")
        archive = folder / "source-1.tar.gz"
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(folder / "file", "source/file")
        source = {"archive": archive, "sha256": hashlib.sha256(archive.read_bytes()).hexdigest()}
        for name, needs in NEEDS.items():
            more = "; ".join(f"depends_on('zz{need}')" for need in needs)
            self.recipe(name).parent.mkdir(parents=True)
            self.recipe(name).write_text(RECIPE.format(name=f"Zz{name}", more=more, **source))
        fix = "--- a/file\n+++ b/file\n@@ -1 +1 @@\n-old\n+new\n"
        self.recipe("base").with_name("fix.patch").write_text(fix)
        (self.repo / "repo.yaml").write_text("repo: {namespace: site, api: v2.0}")
        config = {"install_tree": {"root": str(folder / "store")}, "misc_cache": str(folder / "c")}
        for name, content in {"config": config, "repos": {"site": str(self.repo)}}.items():
            (folder / f"{name}.yaml").write_text(json.dumps({name: content}))

    def recipe(self, name):
        return self.repo / f"packages/zz{name}/package.py"

    def edit(self, name, old, new):
        self.recipe(name).write_text(self.recipe(name).read_text().replace(old, new))

    def rebuilds(self, *specs):
        return succeeds(hpcml("rebuilds", *specs, **self.options))


def listed(output):
    rows = [line.split(None, 3) for line in output.partition("\n\n")[0].splitlines()]
    return [(name.removeprefix("zz").removesuffix("@1"), why) for _, name, _, why in rows]


@pytest.fixture(scope="module")
def installed(spack, tmp_path_factory):
    site = Site(spack, tmp_path_factory.mktemp("site"))
    site.spack("install", "zzapp+extra")
    shutil.copytree(site.repo, site.folder / "original")
    return site


@pytest.fixture
def site(installed):
    shutil.copytree(installed.folder / "original", installed.repo, dirs_exist_ok=True)
    return installed


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (MARK, f"    patch('fix.patch')\n{MARK}", "new or changed patch fix.patch"),
        ('"file", prefix', '"*", prefix', "the recipe's code or download has changed"),
        (MARK, f"    variant('gpu', default=False)\n{MARK}", "new variant gpu"),
        ('variant("extra"', "# (", "variant extra is gone"),
        ("default=True", "default=False", "fast has a new default"),
        (MARK, f"    depends_on('zzother')\n{MARK}", "now needs zzother"),
        (MARK, f"    conflicts('+fast', msg='it is wrong')\n{MARK}", "it is wrong"),
        ('version("1"', 'version("2"', "the recipe no longer has version 1"),
    ],
)
def test_a_change_is_named_and_its_dependents_follow(site, old, new, reason):
    site.edit("base", old, new)
    (first, why), *others = listed(site.rebuilds())
    assert first == "base" and reason in why
    assert others == [("middle", "depends on zzbase"), ("app", "depends on zzmiddle")]


def test_what_does_not_change_a_build_makes_nothing_stale(site):
    harmless = "# A note.\n    version('2', sha256=64 * 'a'); patch('fix.patch', when='@2')"
    site.edit("base", MARK, f"    {harmless}\n{MARK}")
    assert site.rebuilds() == "Nothing to rebuild.\n"


def test_what_a_change_would_rebuild(site):
    database = site.folder / "store/.spack-db/index.json"
    before = database.read_bytes()
    assert [name for name, _ in listed(site.rebuilds("zzother"))] == ["other", "app"]
    assert "Nothing installed is zznone" in hpcml("rebuilds", "zznone", **site.options).stderr
    assert database.read_bytes() == before


def test_the_command_rebuilds_what_is_stale_and_no_more(spack, tmp_path):
    site = Site(spack, tmp_path)
    site.spack("install", "zzapp+extra", "^zzbase+extra")
    site.edit("base", MARK, f"    patch('fix.patch')\n{MARK}")
    output = site.rebuilds()
    assert "Expected time: 0:00:0" in output
    site.spack(*shlex.split(output.splitlines()[-1])[1:])
    assert site.rebuilds() == "Stale, but already rebuilt: 3\nNothing to rebuild.\n"
    names = site.spack("find", "--format", "{name}{variants.extra}").split()
    assert sorted(names) == sorted(
        ["zzother~extra", *2 * ["zzapp+extra", "zzbase+extra", "zzmiddle~extra"]]
    )


def test_the_starter_depends_on_its_numpy(starter):
    view = succeeds(hpcml("rebuilds", "py-numpy"))
    assert "depends on py-numpy" in view and "py-soundfile" in view
