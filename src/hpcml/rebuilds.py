"""``hpcml rebuilds``: which installed packages are stale, why, and how to rebuild them."""

import json
import os
import shlex
from datetime import timedelta
from typing import Any, Optional

from hpcml import machine

Install = dict[str, Any]


def _time(seconds: Optional[float]) -> str:
    return "?" if seconds is None else str(timedelta(seconds=round(seconds)))


def _command(stale: list[Install], due: list[Install]) -> str:
    """Left alone, Spack would reuse the stale installs. With --fresh it would upgrade the rest."""
    exclude = json.dumps([f"/{install['hash']}" for install in stale], separators=(",", ":"))
    spack = ["spack", "-c", f"concretizer:reuse:exclude:{exclude}", "install"]
    roots = [one["request"] + one["below"] for one in due if one["explicit"] and one["request"]]
    return shlex.join([*spack, *dict.fromkeys(roots)]) if roots else ""


def run(specs: list[str]) -> int:
    stale = machine.prepare().ask("stale", changing=specs)
    due = [install for install in stale if not install["replaced"]]
    width = max((len(install["name"]) for install in due), default=0)
    for install in due:
        label = f"{install['hash']} {install['name']:{width}} {_time(install['seconds']):>8}"
        print(f"{label}  {'; '.join(install['reasons'])}")
    if len(due) < len(stale):
        print(f"Stale, but already rebuilt: {len(stale) - len(due)}")
    if not due:
        print("Nothing to rebuild.")
        return 0

    times = [install["seconds"] for install in due if install["seconds"] is not None]
    expected = f"Expected time: {_time(sum(times))}" if times else "No build times are recorded"
    if 0 < len(times) < len(due):
        expected += f", and {len(due) - len(times)} with no recorded time"
    print(f"\nPackages to rebuild, in the order above: {len(due)}. {expected}.")
    if os.environ.get("SPACK_ENV"):
        print("For those of the active environment:")
        print("spack concretize --force --fresh && spack install")
    else:
        print(
            _command(stale, due)
            or "No explicit install can be rebuilt from these: see `spack gc`."
        )
    return 0
