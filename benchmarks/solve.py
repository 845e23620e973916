"""Times cold solves with our repository and with builtin alone, in turn, then ours once more.

Both get the same Spack, compilers and externals, an empty store, and an empty solve cache.
"""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path

from ruamel.yaml import YAML
from timing import head, ratios, row, seconds, spread

from hpcml import machine, paths
from hpcml.spack import Spack

#: Builtin gives no answer without the GPUs' names, so both sides are told them.
REQUESTS = [
    "py-torch~cuda target=zen2",
    "py-torch+cuda cuda_arch=80 target=zen2",
    "py-torch+rocm amdgpu_target=gfx90a target=zen2",
    "py-torchvision target=zen2 ^py-torch~cuda",
    "ml-current",
    "ml-2023a",
]

#: Builtin has no such stacks, and refuses their versions and Horovod. These members it resolves.
NEAREST = """
    py-torchvision py-torchaudio py-torch~cuda py-tensorflow~cuda~nccl py-keras openmpi
    py-librosa py-sentencepiece z3+python py-portalocker py-pytest-mock
"""


def scopes(folder: Path) -> list[list[Path]]:
    """Builtin's configuration, and ours."""
    builtin = YAML().load(paths.ROOT / "config/repos.yaml")["repos"]["builtin"]
    settings = {
        "repos": {"builtin": builtin},
        "config": {"install_tree": {"root": str(folder / "store")}},
        "concretizer": {
            "concretization_cache": {"enable": True, "url": str(folder / "solved")},
            "targets": {"host_compatible": False},
        },
    }
    for name, content in settings.items():
        YAML().dump({name: content}, folder / f"{name}.yaml")
    return [[paths.home() / "config", folder], [folder, paths.ROOT / "config"]]


def solve(spack: Spack, config: list[Path], request: str, folder: Path) -> tuple[float, int]:
    """Seconds taken, and packages to build."""
    variables = {"PATH": os.defpath, "HOME": str(Path.home()), "HPCML_HOME": str(paths.home())}
    variables["SPACK_DISABLE_LOCAL_CONFIG"] = "1"
    command = spack.command(*(f"-C{path}" for path in config))
    if request not in paths.environments():
        taken, answer = seconds(
            [*command, "spec", "--json", *request.split()], env=variables, timeout=600
        )
        return taken, sum("external" not in node for node in json.loads(answer)["spec"]["nodes"])

    environment = Path(tempfile.mkdtemp(dir=folder))
    if paths.ROOT / "config" in config:
        shutil.copytree(paths.environments()[request].parent, environment, dirs_exist_ok=True)
    else:
        manifest = {"specs": NEAREST.split(), "concretizer": {"unify": True}}
        YAML().dump({"spack": manifest}, environment / "spack.yaml")
    taken, _ = seconds([*command, "-D", environment, "concretize"], env=variables, timeout=600)
    nodes = json.loads((environment / "spack.lock").read_text())["concrete_specs"].values()
    return taken, sum("external" not in node for node in nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", nargs="*", default=REQUESTS, metavar="SPEC")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    spack = machine.prepare()
    head("Request", "Builtin", "hpcml", "Speed-up", "Again", "Packages to build")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        builtin, hpcml = scopes(folder)
        # Spack indexes a repository on first use. That is no part of a solve.
        for config in (builtin, hpcml):
            solve(spack, config, "zlib", folder)
        for request in arguments.requests:
            runs = []
            for _ in range(arguments.runs):
                shutil.rmtree(folder / "solved", ignore_errors=True)
                runs.append(
                    [solve(spack, side, request, folder) for side in (builtin, hpcml, hpcml)]
                )
            theirs, ours, again = ([run[side][0] for run in runs] for side in range(3))
            row(
                f"`{request}`",
                *(spread(times, " s") for times in (theirs, ours)),
                *(spread(ratios(*pair), "x") for pair in [(theirs, ours), (ours, again)]),
                f"{runs[0][1][1]} against {runs[0][0][1]}",
            )


if __name__ == "__main__":
    main()
