"""The list of targets, the generated pipelines, and the report. test_pipeline.py runs them."""

import json
import re
from html.parser import HTMLParser

import pytest
from conftest import hpcml, run, succeeds, valid_for_gitlab
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from hpcml import Problem, paths
from hpcml.ci import child, generate, records, report, targets
from hpcml.markup import printable

OURS = paths.ROOT / "ci/targets.yaml"
LIST = """\
environments:
  ml-current: [cpu, cuda]
targets:
  zen2:
    tags: [rome]
    cuda_arch: [80, 90]
"""


def read(folder, text, **options):
    (folder / "targets.yaml").write_text(text, **options)
    return targets.read(folder / "targets.yaml")


def test_the_pipeline_is_current_and_valid():
    file = paths.ROOT / ".gitlab-ci.yml"
    assert file.read_text() == generate.pipeline(OURS, targets.read(OURS)), (
        "run `hpcml ci generate`"
    )
    valid_for_gitlab(file)
    _, jobs = YAML().load_all(file)
    assert {"ml-2023a zen2", "ml-current zen3 rocm", "ml-2023a neoverse_v2 cuda"} <= set(jobs)


def test_a_sites_own_pipeline_is_not_overwritten(tmp_path):
    (tmp_path / ".gitlab-ci.yml").write_text("theirs")
    assert "is not ours" in hpcml("ci", "generate", cwd=tmp_path).stderr
    assert (tmp_path / ".gitlab-ci.yml").read_text() == "theirs"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "zen2",
            "zen_2",
            "line 4: 'zen_2' is not a CPU that archspec knows. The nearest is 'zen2'",
        ),
        ("zen2", "Zen2", "line 4: .* The nearest is 'zen2'"),
        ("cuda_arch", "cuda-arch", "line 6: .* The nearest is 'cuda_arch'"),
        ("80,", "8.0,", "line 6: '8.0' is no value for cuda_arch"),
        ("ml-current", "ml-curent", "line 2: .* The nearest is 'ml-current'"),
        ("cuda]", "cdua]", "line 2: .* The nearest is 'cuda'"),
        ("[cpu, cuda]", "[rocm]", "line 2: .* no build: no target has amdgpu_target"),
        ("targets", "target", "line 3: .* The nearest is 'targets'"),
        ("[rome]", "[]", "line 4: zen2 has no tags"),
        ("    tags", "\ttags", "line 5: "),
        ("90]\n", "90]\n  zen2: {tags: a}\n", "line 7: found duplicate key"),
        (LIST, "", "line 1: the file must hold entries"),
    ],
)
def test_a_mistake_gets_its_line_and_the_nearest_name(tmp_path, old, new, expected):
    with pytest.raises(Problem, match=f"targets.yaml, {expected}"):
        read(tmp_path, LIST.replace(old, new))


def test_a_list_as_people_type_it_reads_the_same(tmp_path):
    typed = LIST.replace("[80, 90]", "80, 90 ").replace("[rome]", "rome  # ours")
    clean = read(tmp_path, LIST)
    assert [build.name for build in clean] == ["ml-current zen2", "ml-current zen2 cuda"]
    for encoding in ("utf-8-sig", "utf-16"):
        assert read(tmp_path, typed, encoding=encoding, newline="\r\n") == clean


def test_a_runner_with_the_wrong_cpu_is_refused():
    with pytest.raises(Problem, match="cannot run code for power9le"):
        targets.require_runner("power9le")


@given(st.integers(0, 3000))
def test_no_job_needs_too_many_and_each_still_waits_for_all(count):
    needs = [{"job": str(number)} for number in range(count)] + [{"job": "plan", "pipeline": "1"}]
    jobs = child.within_needs({"last": {"stage": "s", "needs": list(needs)}})

    def awaited(name):
        return (
            {n for need in jobs[name]["needs"] for n in awaited(need["job"])}
            if name in jobs
            else {name}
        )

    assert max(len(job["needs"]) for job in jobs.values()) <= child.MAX_NEEDS
    assert awaited("last") == {need["job"] for need in needs}
    assert jobs["last"]["needs"][-1] == needs[-1], "it still gets the plan's artifacts"


@pytest.fixture
def plan(spack, tmp_path):
    (tmp_path / "small").mkdir()
    (tmp_path / "small/spack.yaml").write_text("spack: {specs: [z3~python]}")

    def plan(target="x86_64_v2", **variables):
        text = f"environments: {{./small: cpu}}\ntargets: {{{target}: {{tags: old}}}}"
        (tmp_path / "targets.yaml").write_text(text)
        caches = {"HPCML_CACHE": tmp_path / "release", "HPCML_REVIEW_CACHE": tmp_path / "review"}
        command = ["ci", "plan", "--targets=targets.yaml", f"small {target}"]
        return hpcml(*command, cwd=tmp_path, **caches | variables)

    return plan


def test_a_merge_requests_pipeline(plan, tmp_path):
    if "x86_64" not in succeeds(run("uname", "-m")):
        pytest.skip("plans for an x86 target")
    succeeds(plan())
    folder = tmp_path / "ci-out/small.x86_64_v2"
    valid_for_gitlab(folder / "pipeline.yml")
    jobs = YAML().load(folder / "pipeline.yml")
    [z3] = [job for name, job in jobs.items() if name.startswith("z3@")]
    assert z3["variables"]["HPCML_GIB"] == "16" != jobs[".build"]["variables"]["HPCML_GIB"]
    assert jobs[z3["extends"]]["tags"] == ["old", "review"]
    assert "script_failure" not in (folder / "pipeline.yml").read_text()
    mirrors = YAML().load(folder / "environment/build.yaml")["mirrors"]
    assert mirrors["buildcache-destination"]["url"].endswith("/review")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"HPCML_SIGNING_KEY": "file"}, "A review job can read HPCML_SIGNING_KEY"),
        ({"HPCML_CACHE": "/tmp"}, "A review job can write to /tmp"),
        ({"HPCML_CACHE": ""}, "Set the variable HPCML_CACHE"),
        ({"HPCML_CACHE": "/a", "HPCML_REVIEW_CACHE": "/a/"}, "must not be the release cache"),
    ],
)
def test_unsafe_settings_are_refused(plan, variables, expected):
    assert expected in plan(succeeds(run("uname", "-m")).strip(), **variables).stderr


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def failure(text):
    return records.Record("env", "zen2", "z3", "1", "h", text, "failed", text, 1, text, text)


@given(
    st.lists(
        st.sampled_from(["<script>", '" onload="', "</pre>", "&", "`", "\n# ", "\0", "a"]),
        min_size=1,
    )
)
def test_text_from_logs_stays_text(parts):
    text = "".join(parts)
    page = Page(report.page([failure(text)]))
    assert page.tags == Page(report.page([failure("a")])).tags
    assert printable(text) in page.text
    assert len(report.markdown([failure(text)]).splitlines()) == 6


def test_the_report_joins_the_plan_and_the_jobs(tmp_path):
    planned = [records.Record("env", "zen2", name, "1", name, "gcc", "not run") for name in "abc"]
    done = [planned[0]._replace(status="built"), planned[1]._replace(status="failed", cause="oom")]
    for name, some in {"plan": planned, "job": done}.items():
        records.save(tmp_path, name, some)
    summary = succeeds(hpcml("ci", "report", tmp_path, cwd=tmp_path))
    assert "1 built, 1 failed, 1 not run" in summary and "`b@1 in env zen2`: `oom`" in summary
    assert re.search(
        r'href="#(failure-0)".*id="\1"', (tmp_path / "ci-report/index.html").read_text(), re.S
    )

    (tmp_path / f"x{records.SUFFIX}").write_text(json.dumps([]))
    assert "x.hpcml.json is damaged" in hpcml("ci", "report", tmp_path, cwd=tmp_path).stderr
