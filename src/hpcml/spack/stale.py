"""Runs in ``spack python``: why today's recipes would not give an installed package again."""

import ast
import functools
import json
import os
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, Optional

import spack.deptypes
import spack.error
import spack.repo
import spack.spec
import spack.store
import spack.traverse

Spec = Any


def _applying(spec: Spec, table: dict[Spec, Any]) -> list[Any]:
    """The entries of one of a recipe's tables whose ``when`` the spec meets."""
    return [entry for when, entry in table.items() if spec.satisfies(when)]


def _patches(spec: Spec, recipe: Any) -> Iterator[str]:
    had = set(spec.variants["patches"].value) if "patches" in spec.variants else set()
    own = [patch for patches in _applying(spec, recipe.patches) for patch in patches]
    for patch in own:
        if patch.sha256 not in had:
            yield f"new or changed patch {Path(getattr(patch, 'path', None) or patch.url).name}"
    dropped = had - {patch.sha256 for patch in own}
    for parent in spec.dependents() if dropped else ():  # A dependent may patch it too.
        if spack.repo.PATH.exists(parent.name):
            for needs in spack.repo.PATH.get_pkg_class(parent.name).dependencies.values():
                given = getattr(needs.get(spec.name), "patches", None) or {}
                dropped -= {patch.sha256 for patches in given.values() for patch in patches}
    yield from (f"patch {sha256[:7]} is gone" for sha256 in sorted(dropped))


@functools.cache
def _defaults(source: str) -> dict[str, Any]:
    """The defaults that a recipe's text gives as constants, for variants that it declares once."""
    found: dict[str, list[Any]] = {}
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "variant" and call.args:
            default = next((word.value for word in call.keywords if word.arg == "default"), None)
            name = getattr(call.args[0], "value", "")
            found.setdefault(name, []).append(getattr(default, "value", None))
    return {name: values[0] for name, values in found.items() if len(values) == 1}


def _variants(spec: Spec, recipe: Any) -> dict[str, Any]:
    return {name: v for found in _applying(spec, recipe.variants) for name, v in found.items()}


def _changed_defaults(spec: Spec, old: str, new: str) -> list[str]:
    """The variants in which the spec follows a default that has since changed."""
    now = _defaults(new)
    return [
        name
        for name, was in _defaults(old).items()
        if name in spec.variants and spec.variants[name].value == was != now.get(name, was)
    ]


def _dependencies(spec: Spec, recipe: Any) -> Iterator[str]:
    for needs in _applying(spec, recipe.dependencies):
        for name, need in needs.items():
            found = spec.dependencies(name) or spec.dependencies(virtuals=name)
            met = any(node.satisfies(need.spec) for node in found)
            if not met and need.depflag != spack.deptypes.TEST:
                yield f"now needs {need.spec}"


def _sources(spec: Spec) -> tuple[str, str]:
    """The recipe as it was installed, and today. Both are empty if they are the same."""
    today = Path(spack.repo.PATH.filename_for_package_name(spec.name))
    kept = Path(spec.prefix, ".spack/repos/spack_repo", spec.namespace, *today.parts[-3:])
    old, new = (file.read_text() if file.exists() else "" for file in (kept, today))
    return ("", "") if old == new else (old, new)


def _reasons(spec: Spec) -> Iterator[str]:
    if not spack.repo.PATH.exists(spec.name):
        yield "its recipe is gone"
        return
    recipe = spack.repo.PATH.get_pkg_class(spec.name)
    if recipe.namespace != spec.namespace:
        yield f"its recipe now comes from {recipe.namespace}, not {spec.namespace}"
        return
    old, new = _sources(spec)
    # Some versions, such as gcc-runtime's, are never listed.
    if spec.version not in recipe.versions and f'"{spec.version}"' in old:
        yield f"the recipe no longer has version {spec.version}"
        return

    patches = list(_patches(spec, recipe))
    yield from patches
    # Hashing is slow. The hash covers the patches, so it is no news when those have changed.
    may_differ = new or hasattr(recipe, "hashes_more")
    if may_differ and not patches and spec.package.content_hash() != spec.package_hash():
        yield "the recipe's code or download has changed"

    declared, has = (
        set(_variants(spec, recipe)),
        set(spec.variants) - {"patches", "dev_path", "commit"},
    )
    yield from (f"new variant {name}" for name in sorted(declared - has))
    yield from (f"variant {name} is gone" for name in sorted(has - declared))
    yield from (f"{name} has a new default" for name in _changed_defaults(spec, old, new))
    yield from dict.fromkeys(_dependencies(spec, recipe))
    for conflicts in _applying(spec, recipe.conflicts):
        yield from (f"now refused: {why or c}" for c, why in conflicts if spec.satisfies(c))


@functools.cache
def _chosen(spec: Spec) -> list[str]:
    """The variants that do not follow their defaults."""
    if not spack.repo.PATH.exists(spec.name):
        return []
    followed = _changed_defaults(spec, *_sources(spec))
    recipe = spack.repo.PATH.get_pkg_class(spec.name)
    return [
        str(spec.variants[name])
        for name, variant in sorted(_variants(spec, recipe).items())
        if name in spec.variants and name not in followed
        if set(spec.variants[name].values) != set(variant.make_default().values)
    ]


def _request(spec: Spec) -> Optional[str]:
    """What a user would type to get it again: only the variants that they chose."""
    if not spack.repo.PATH.exists(spec.name):
        return None
    known = spec.version in spack.repo.PATH.get_pkg_class(spec.name).versions
    name = spec.name + f"@={spec.version}" * known
    return " ".join([name, *_chosen(spec), f"target={spec.target}"])


def _kept_below(root: Spec, rebuilt: Container[Spec]) -> str:
    """What keeps the chosen variants of the dependencies that are built again."""
    nodes = (
        node for node in root.traverse(root=False, deptype=("link", "run")) if node in rebuilt
    )
    return "".join(
        f" ^{node.name} {' '.join(chosen)}" for node in nodes if (chosen := _chosen(node))
    )


def _seconds(spec: Spec) -> Optional[float]:
    folder = Path(spec.prefix, ".spack")
    if (folder / "install_times.json").exists():
        total = json.loads((folder / "install_times.json").read_text())["total"]
        return float(total["seconds"] if isinstance(total, dict) else total)
    # Spack's new installer records no times. A build cache resets these dates.
    logs = [folder / "spack-build-env.txt", folder / "spack-build-out.txt.gz"]
    start, end = (os.path.getmtime(log) if log.exists() else 0 for log in logs)
    return end - start if 0 < start <= end else None


def stale(changing: list[str]) -> list[dict[str, Any]]:
    """The stale installs, dependencies first. Or those that would be, if these specs changed."""
    with spack.store.STORE.db.read_transaction():
        installed = set(spack.store.STORE.db.query(installed=True))
        explicit = set(spack.store.STORE.db.query(installed=True, explicit=True))
    asked = [spack.spec.Spec(text) for text in changing]
    for wanted in asked:
        if not any(spec.satisfies(wanted) for spec in installed):
            raise spack.error.SpackError(f"Nothing installed is {wanted}. `spack find` lists all.")

    why: dict[Spec, list[str]] = {}
    for spec in spack.traverse.traverse_nodes(
        sorted(installed, key=_order), order="post", key=spack.traverse.by_dag_hash
    ):
        if asked:
            reasons = ["you would change it"] if any(map(spec.satisfies, asked)) else []
        else:
            reasons = list(_reasons(spec)) if spec in installed and not spec.external else []
        if below := sorted(node.name for node in spec.dependencies() if node in why):
            reasons.append(f"depends on {', '.join(below)}")
        if reasons:
            why[spec] = reasons

    names = {spec.name for spec in why}
    sound = {_request(spec) for spec in installed if spec.name in names and spec not in why}
    return [
        {
            "name": spec.format("{name}{@version}"),
            "hash": spec.dag_hash(7),
            "reasons": reasons,
            "request": (request := _request(spec)),
            "explicit": spec in explicit,
            "below": _kept_below(spec, why) if spec in explicit else "",
            "replaced": not asked and request in sound,
            "seconds": _seconds(spec),
        }
        for spec, reasons in why.items()
        if spec in installed
    ]


def _order(spec: Spec) -> tuple[str, str]:
    return spec.name, spec.dag_hash()
