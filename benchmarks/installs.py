"""Times a rebuild after a one-line patch, or an install from a build cache beside pip's."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from ruamel.yaml import YAML
from timing import head, ratios, row, seconds, spread

from hpcml import machine, paths
from hpcml.spack import Spack

#: Package -> a spec of it that has a patch, and a source file.
PATCHED = {
    "sentencepiece": ("sentencepiece@0.2.0~pgo", "sentencepiece/src/util.cc"),
    "z3": ("z3@4.12.2~pgo", "core/src/util/timer.cpp"),
}
STARTER_WHEELS = ["torch==2.13.0", "numpy==2.4.6", "sentencepiece==0.2.1", "soundfile==0.13.1"]


def _scope(folder: Path, **sections: object) -> str:
    folder.mkdir(exist_ok=True)
    for name, content in sections.items():
        YAML().dump({name: content}, folder / f"{name}.yaml")
    return f"-C{folder}"


def rebuild(spack: Spack, folder: Path, package: str) -> tuple[float, float]:
    """In a copy of the recipes, a patch adds one more line. Solves are not timed."""
    spec, source = PATCHED[package]
    recipes = shutil.copytree(paths.ROOT / "spack_repo", folder / "spack_repo") / "hpcml"
    config = {"ccache": True, "install_tree": {"root": str(folder / "store")}}
    scope = _scope(folder / "scope", config=config, repos={"hpcml": str(recipes)})
    variables = spack.environment() | {"CCACHE_DIR": str(folder / "ccache")}

    def install() -> float:
        file = folder / "spec.json"
        file.write_text(spack.run(scope, "spec", "--fresh", "--json", spec, capture=True))
        spack.run(scope, "install", "--only=dependencies", str(file), capture=True)
        return seconds(spack.command(scope, "install", str(file)), env=variables)[0]

    first = install()
    with (next(recipes.glob(f"patches/{package}/*.patch"))).open("a") as patch:
        patch.write(f"--- a/{source}\n+++ b/{source}\n@@ -0,0 +1 @@\n+int benchmark_line;\n")
    return first, install()


def from_cache(spack: Spack, folder: Path) -> tuple[float, float]:
    """The installed starter, unsigned. Both sides read local files."""
    pip = [sys.executable, "-m", "pip", "-q"]
    seconds([*pip, "download", "-d", folder / "wheels", *STARTER_WHEELS])
    spack.run(
        "-e",
        "starter",
        "buildcache",
        "push",
        "--unsigned",
        "--update-index",
        str(folder / "cache"),
        capture=True,
    )
    environment = folder / "environment"
    lock = Path(spack.run("location", "-e", "starter", capture=True).strip(), "spack.lock")
    spack.run("env", "create", "-d", str(environment), str(lock), capture=True)
    scope = _scope(
        folder / "scope",
        config={"install_tree": {"root": str(folder / "s")}},
        mirrors={"cache": {"url": (folder / "cache").as_uri(), "signed": False}},
    )
    wheels = ["--no-index", "--find-links", folder / "wheels", "--target", folder / "pip"]
    ours = spack.command(scope, "-D", str(environment), "install", "--cache-only")
    return seconds([*pip, "install", *wheels, *STARTER_WHEELS])[0], seconds(
        ours, env=spack.environment()
    )[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=[*PATCHED, "cache"])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    spack, runs = machine.prepare(), []
    for _ in range(arguments.runs):
        with tempfile.TemporaryDirectory() as folder:
            if arguments.what == "cache":
                runs.append(from_cache(spack, Path(folder)))
            else:
                runs.append(rebuild(spack, Path(folder), arguments.what))
    before, after = zip(*runs)
    head(
        *(["pip", "Build cache"] if arguments.what == "cache" else ["First build", "Rebuild"]),
        "Speed-up",
    )
    row(spread(before, " s", 0), spread(after, " s", 0), spread(ratios(before, after), "x", 2))


if __name__ == "__main__":
    main()
