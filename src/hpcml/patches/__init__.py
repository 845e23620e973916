"""``hpcml patches``: lists, searches and checks the patches."""

from pathlib import Path
from typing import Optional

from hpcml import Problem, catalogue, paths
from hpcml.catalogue import Patch, plain


def _checkout() -> Path:
    """The checkout that the user is in, or else the one that this command is from."""
    folders = (Path.cwd(), *Path.cwd().parents)
    return next((f for f in folders if (f / "spack_repo/hpcml/repo.yaml").exists()), paths.ROOT)


def search(patches: list[Patch], text: str) -> list[Patch]:
    """A package's patches; else those whose error is in the text, or whose header holds it."""

    def mentions(patch: Patch) -> bool:
        header = [patch.name, patch.purpose, *patch.errors, patch.cause, patch.upstream]
        return patch.fixes(text) or plain(text) in plain(" ".join(header))

    return [patch for patch in patches if patch.package == text] or list(filter(mentions, patches))


def _show(patches: list[Patch]) -> None:
    for patch in patches:
        print(f"patches/{patch.name}  ({patch.when})\n    {patch.purpose}")
        for error in patch.errors:
            print(f"    Error: {error}")
        print(f"    Upstream: {patch.upstream} ({patch.state})")


def _against(checkout: Path, release: str, source: Optional[Path]) -> int:
    from hpcml.patches import recipes, trial

    package, _, version = release.partition("@")
    if not package or not version:
        raise Problem(f"--against takes a package and a version, such as z3@4.15.4, not {release}")
    patches = [p for p in catalogue.readable(checkout / "patches") if p.package == package]
    if not patches:
        raise Problem(f"{checkout / 'patches'} has no patch for a package named {package}.")
    if not source:
        [source] = recipes.archives(recipes.ask(checkout, "source", name=package, version=version))
    if not source:
        raise Problem(f"The source of {release} is out of reach. Name a copy with --source.")
    outcomes = trial.outcomes(patches, source)
    for name, (outcome, details) in outcomes.items():
        print(f"patches/{name}: {outcome.value}{details}")
    return int(any(outcome is trial.Outcome.BROKEN for outcome, _ in outcomes.values()))


def run(words: list[str], check: bool, against: Optional[str], source: Optional[Path]) -> int:
    checkout = _checkout()
    if source and not against:
        raise Problem("--source needs --against PACKAGE@VERSION.")
    if words and (check or against):
        raise Problem("--check and --against take no text to search for.")
    if check:
        from hpcml.patches.check import run as run_check

        return run_check(checkout)
    if against:
        return _against(checkout, against, source)
    found = search(catalogue.readable(checkout / "patches"), " ".join(words))
    _show(found)
    if not found:
        print("No patch matches.")
    return int(not found)
