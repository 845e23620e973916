"""Which lines belong to an error."""

import re
from collections.abc import Iterator

from hpcml.explain.finder import Failure
from hpcml.explain.log import Line
from hpcml.explain.roles import Role

LONGEST = 40

#: How a compiler goes on with a diagnostic.
REMARK = re.compile(r"(\d+|\+\+\+)? *\||[~ ]*\^|.*\b(note: |#error )|compilation terminated")
#: Errors of which one fault gives several.
SERIES = re.compile(
    r"\bld(\.\w+)?: |undefined reference|[Hh]unk|patch|collect2: |not found \(required by"
)
#: Ends the message of an exception.
BREAK = re.compile(
    r"==> |[-=_]{5}|\+ |\$ |\[end of output\]|The above exception|File \"|INFO|DEBUG"
)


def _continues(first: Line, role: Role, line: Line) -> bool:
    if first.words.startswith("E "):
        return line.words.partition(" ")[0] == "E"
    if role is Role.EXCEPTION:
        # A message may quote a whole failed build, but it must say that more follows.
        announced = first.text.endswith((":", "..."))
        plain = line.role in (None, Role.WEAK, Role.NOISE) and not BREAK.match(line.words)
        return announced or plain and line.indent >= first.indent
    if role is Role.OPENER:
        return line.role not in (Role.STOP, Role.OPENER) and not line.words.startswith("[")
    if first.words.startswith("ERROR: ") and line.words.startswith("Error in "):  # Bazel
        return True
    if line.indent > first.indent or REMARK.match(line.words):
        return True
    # Older Clangs echo the source as it is, with a caret below.
    if any(re.fullmatch(r"[~ ]*\^[~ ]*", below.text) for below in line.following(1)):
        return True
    return bool(SERIES.search(first.text) and SERIES.search(line.text))


def own_lines(first: Line, role: Role) -> Iterator[Line]:
    yield first
    for line in first.following(LONGEST):
        if line.words not in ("", "E"):
            if not _continues(first, role, line):
                return
            yield line


def evidence(failure: Failure) -> Iterator[str]:
    """Texts in which to look for the cause, the most telling first."""
    for line in (failure.line, *failure.related):
        role = failure.role if line is failure.line else line.role or Role.EXCEPTION
        yield "\n".join(own.words for own in own_lines(line, role))
    if failure.step:
        yield failure.step.words
    if failure.role in (Role.WEAK, Role.STOP, Role.SUMMARY):
        near = (*failure.line.preceding(3), *failure.line.following(5))
        yield "\n".join(line.words for line in near)
