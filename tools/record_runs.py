"""Adds what really happened on this machine to docs/runs.json. Run it with `spack python`.

With no argument it records every install of our recipes. Given specs, it resolves them.
In a concrete environment (`spack -e`), it records the stack and its frameworks as resolved.
"""

import json
import sys
from pathlib import Path
from typing import Any

import spack.cmd
import spack.concretize
import spack.environment
import spack.package
import spack.store

RUNS = Path(sys.argv[0]).resolve().parents[1] / "docs/runs.json"

#: Variants that choose the source or the accelerator: each is a row of its own.
DISTINCT = ("wheel", "debian", "cuda", "rocm")


def describe(spec: Any) -> dict[str, Any]:
    # An extension is built for the GPUs of its PyTorch.
    source = spec["py-torch"] if getattr(spec.package, "kernels", "") else spec
    names = [n for n in DISTINCT if (source if n in ("cuda", "rocm") else spec).satisfies(f"+{n}")]
    used = spec.traverse(deptype=("link", "run")) if spec.name == "ml-stack" else ()
    externals = sorted(node.format("{name} {version}") for node in used if node.external)
    compilers = spec.dependencies(virtuals=("c", "cxx"))
    return {
        "package": spec.name,
        "version": str(spec.version),
        "variants": "".join(f"+{name}" for name in names),
        "target": str(spec.target),
        "host": str(spack.package.host_platform().default_target()),
        "compiler": compilers[0].format("{name} {version}") if compilers else None,
        "hash": spec.dag_hash(7),
    } | ({"externals": externals} if externals else {})


def installs() -> list[dict[str, Any]]:
    runs = []
    for spec in spack.store.STORE.db.query(installed=True):
        checks = Path(spec.prefix, ".spack/hpcml-checks.json")
        if spec.namespace == "hpcml" and checks.exists():
            download = spec.package.versions[spec.version]
            is_wheel = download.get("url", "").endswith(".whl")
            copies = spec.variants["build_system"].value in ("generic", "bundle")
            level = "installed" if is_wheel or copies else "built"
            runs.append(
                describe(spec) | {"level": level, "checks": json.loads(checks.read_text())}
            )
    return runs


def resolves(words: list[str]) -> list[dict[str, Any]]:
    roots = [spack.concretize.concretize_one(spec) for spec in spack.cmd.parse_specs(words)]
    if environment := spack.environment.active_environment():
        shown = ("ml-stack", "py-horovod", "py-tensorflow", "py-torch")
        roots = [spec for spec in environment.all_specs() if spec.name in shown]
    return [describe(root) | {"level": "resolved", "checks": {}} for root in roots]


if __name__ == "__main__":
    known = json.loads(RUNS.read_text()) if RUNS.exists() else []
    solving = sys.argv[1:] or spack.environment.active_environment()
    new = resolves(sys.argv[1:]) if solving else installs()
    added = [run for run in new if run not in known]
    for run in added:
        print("{package}@{version}{variants} target={target}: {level}".format(**run))
    runs = known + added
    RUNS.write_text("[\n" + ",\n".join(map(json.dumps, runs)) + "\n]\n")
