"""``hpcml ci generate``: .gitlab-ci.yml, with two jobs for each build."""

import shlex
from pathlib import Path
from typing import Any

from hpcml import Problem, paths
from hpcml.ci import gitlab, targets

HEADER = "# Written by `hpcml ci generate` from ci/targets.yaml and ci/template.yml.\n"


def _jobs(build: targets.Build, file: Path) -> dict[str, Any]:
    # gitlab-ci-local finds no artifact of a job with a space in its name.
    plan = f"{build.name} plan".replace(" ", "-")
    variables = {"HPCML_ENVIRONMENT": build.environment.name, "HPCML_TARGET": build.target}
    # In a project that includes us, our own list is in the clone.
    ours = file.resolve() == paths.ROOT / "ci/targets.yaml"
    option = [] if ours else ["--targets", str(file)]
    child = {"job": plan, "artifact": str(build.folder / "pipeline.yml")}
    return {
        plan: {
            "extends": [".hpcml", ".hpcml-job"],
            "variables": variables,
            "tags": [*build.tags, "$HPCML_ROLE"],
            "needs": [],
            "script": [shlex.join(["hpcml", "ci", "plan", *option, build.name])],
            "artifacts": {"paths": [str(build.folder)], "expire_in": "1 week"},
        },
        build.name: {
            "extends": ".hpcml",
            "variables": variables,
            "needs": [plan],
            "trigger": {"include": [child], "strategy": "depend"},
        },
    }


def pipeline(file: Path, builds: list[targets.Build]) -> str:
    inputs, jobs = gitlab.template()
    for build in builds:
        jobs.update(_jobs(build, file))
    jobs["hpcml report"]["tags"] = [*builds[0].tags, "$HPCML_ROLE"]
    return HEADER + gitlab.text(inputs, jobs)


def run(file: Path, output: Path) -> int:
    builds = targets.read(file)
    text = pipeline(file, builds)
    if output.exists() and not output.read_text().startswith(HEADER):
        raise Problem(
            f"{output} is not ours, and is kept. Use --output, and `include:` that file."
        )
    output.write_text(text)
    print(f"Wrote {output}. Builds: {len(builds)}")
    return 0
