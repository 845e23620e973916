"""Problems to train Z3's profile on: its main solvers, and none of the benchmarks'.

GCC optimises for size what the training touches only lightly, so each should take a similar time.
"""

import itertools
import random
from collections.abc import Iterable, Iterator

Text = Iterator[str]


def _declare(sort: str, names: Iterable[str]) -> Text:
    return (f"(declare-const {name} {sort})" for name in names)


def colouring(choose: random.Random) -> Text:
    nodes, colours = range(250), range(4)
    yield from _declare("Bool", (f"c{n}_{c}" for n in nodes for c in colours))
    for node in nodes:
        yield f"(assert (or {' '.join(f'c{node}_{c}' for c in colours)}))"
    for one, other in (choose.sample(nodes, 2) for _ in range(1060)):
        yield from (f"(assert (not (and c{one}_{c} c{other}_{c})))" for c in colours)


def job_shop(choose: random.Random) -> Text:
    tasks = [(job, step) for job in range(10) for step in range(8)]
    length = {task: choose.randint(1, 40) for task in tasks}
    machine = {task: choose.randrange(8) for task in tasks}
    start = {task: "s{}_{}".format(*task) for task in tasks}
    end = {task: f"(+ {start[task]} {length[task]})" for task in tasks}
    yield from _declare("Int", start.values())
    yield from (f"(assert (and (<= 0 {start[t]}) (<= {end[t]} 330)))" for t in tasks)
    for a, b in itertools.combinations(tasks, 2):
        if b == (a[0], a[1] + 1):
            yield f"(assert (<= {end[a]} {start[b]}))"
        elif machine[a] == machine[b]:
            yield f"(assert (or (<= {end[a]} {start[b]}) (<= {end[b]} {start[a]})))"


def magic_square(_: random.Random) -> Text:
    rows = [[f"m{row}_{column}" for column in range(5)] for row in range(5)]
    cells = list(itertools.chain(*rows))
    yield from _declare("Int", cells)
    yield from (f"(assert (<= 1 {cell} 25))" for cell in cells)
    yield f"(assert (distinct {' '.join(cells)}))"
    yield from (f"(assert (= (+ {' '.join(line)}) 65))" for line in (*rows, *zip(*rows)))


def inequalities(choose: random.Random) -> Text:
    names = [f"x{n}" for n in range(18)]

    def atom() -> str:
        terms = (f"(* {choose.randint(1, 9)} {name})" for name in choose.sample(names, 3))
        return f"(< (- {' '.join(terms)}) (- {choose.randint(0, 20)}))"

    yield from _declare("Real", names)
    yield from (f"(assert (or {atom()} (not {atom()})))" for _ in range(150))


def bit_vectors(_: random.Random) -> Text:
    yield from _declare("(_ BitVec 12)", "ab")
    yield "(assert (distinct a (bvadd (bvmul (bvudiv a b) b) (bvurem a b))))"


def floats(_: random.Random) -> Text:
    yield from _declare("Float32", "ab")
    yield "(assert (fp.lt (fp.add RNE (fp.mul RNE a a) (fp.mul RNE b b)) (fp.mul RNE a b)))"


def arrays(choose: random.Random) -> Text:
    indexes = [f"i{n}" for n in range(200)]
    yield "(declare-fun f (Int) Int)(declare-const a (Array Int Int))"
    yield from _declare("Int", indexes)
    stores = ["a", "a"]
    for side in (0, 1):
        for index in choose.sample(indexes, len(indexes)):
            stores[side] = f"(store {stores[side]} {index} (f {index}))"
    yield f"(assert (distinct {' '.join(stores)}))"


def quantifiers(_: random.Random) -> Text:
    yield "(declare-sort G)(declare-fun m (G G) G)(declare-const e G)"
    yield from _declare("G", "abc")
    yield "(assert (forall ((x G) (y G) (z G)) (= (m (m x y) z) (m x (m y z)))))"
    yield "(assert (forall ((x G)) (and (= (m e x) x) (= (m x (m x x)) e))))"
    yield "(assert (distinct (m a (m b (m c a))) (m c (m a (m b a)))))"


def strings(_: random.Random) -> Text:
    yield from _declare("String", "abc")
    yield '(assert (= (str.++ a "ab" b c) (str.++ c b "ba" a)))'
    yield '(assert (str.in_re (str.++ a c) (re.+ (re.union (str.to_re "ab") (str.to_re "cb")))))'
    yield "(assert (> (str.len b) (str.len a) 9))"


#: Problem -> its logic, and a limit on its steps, which unlike time gives the same profile again.
PROBLEMS = {
    colouring: ("QF_FD", 3_000_000),
    job_shop: ("QF_LIA", 3_000_000),
    magic_square: ("QF_LIA", 900_000),
    inequalities: ("QF_LRA", 30_000),
    bit_vectors: ("QF_BV", 3_000_000),
    floats: ("QF_FP", 3_000_000),
    arrays: ("QF_AUFLIA", 3_000_000),
    quantifiers: ("UF", 1_000_000),
    strings: ("ALL", 1_000_000),
}


def problems() -> Iterator[tuple[str, str]]:
    """The name and the SMT-LIB text of each."""
    for problem, (logic, steps) in PROBLEMS.items():
        lines = [f"(set-logic {logic})(set-option :rlimit {steps})", *problem(random.Random(0))]
        yield problem.__name__, "\n".join([*lines, "(check-sat)"])
