"""Times every operation from Python. It prints case,backend,ms, under the names of the C++ benchmark.

The backend is the kind of array. A case that ends in /new makes its results; others pass the last ones in.
"""

import argparse
import csv
import importlib
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from python_cases import all_cases
from survey import Case

import gpufeat


class Kind(NamedTuple):
    cpp_backend: str
    send: Callable[[Any], Any]
    wait: Callable[[], object] = lambda: None


@cache
def kind_named(name: str) -> Kind:
    """Raises if this machine lacks it."""
    if name == "numpy":
        return Kind("cuda" if gpufeat.deviceInfo().startswith("CUDA") else "opencl", lambda array: array)
    if not gpufeat.available(gpufeat.BACKEND_CUDA):
        raise ImportError("there is no CUDA device")
    library = importlib.import_module(name)
    if name == "jax":
        return Kind("cuda", library.numpy.array)
    if name == "cupy":
        return Kind("cuda", library.array, library.cuda.get_current_stream().synchronize)
    return Kind("cuda", partial(library.tensor, device="cuda"), library.cuda.current_stream().synchronize)


class Row(NamedTuple):
    case: str
    suffix: str
    kind: str
    ms: float

    @property
    def cpp_label(self) -> str:
        return f"{self.case},{kind_named(self.kind).cpp_backend}"


def forms_of(case: Case, name: str) -> Iterator[tuple[str, Callable[[], object]]]:
    kind, outputs = kind_named(name), case.outputs.split()
    sent = (
        list(map(kind.send, given)) if isinstance(given, list) else kind.send(given) for given in case.inputs
    )
    call = partial(case.function, *sent)
    if outputs and not case.inputs:
        call = partial(call, like=kind.send(call()[-1]))
    results = call()
    results = results if isinstance(results, tuple) else (results,)
    if name != "jax" or not outputs:
        yield (
            "",
            partial(
                _then_wait, partial(call, **dict(zip(outputs[::-1], results[::-1], strict=False))), kind.wait
            ),
        )
    if outputs:
        yield "/new", partial(_then_wait, call, kind.wait)


def _then_wait(call: Callable[[], object], wait: Callable[[], object]) -> object:
    return call(), wait()


def median_ms(call: Callable[[], object], budget: float) -> float:
    """Each result is dropped as the next one arrives, as in a program's loop."""
    times: list[float] = []
    end = time.perf_counter() + budget
    while len(times) < 5 or time.perf_counter() < end:
        start = time.perf_counter()
        _result = call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[2:])


def _timed(kinds: list[str], pattern: str, seconds: float) -> Iterator[Row]:
    for case in all_cases():
        for kind in kinds:
            name = case.name + "/host" * (kind == "numpy")
            is_for_kind = case.form != ("enqueued" if kind == "numpy" else "host")
            if is_for_kind and re.search(pattern, f"{name},{kind}"):
                for suffix, call in forms_of(case, kind):
                    yield Row(name, suffix, kind, median_ms(call, seconds) / case.items)


def _times_in_cpp(program: str, labels: set[str], seconds: float) -> dict[str, float]:
    """For those of the labels, each a case and a back end, that the benchmark has."""
    effort = "--runs=101", f"--budget={1e3 * seconds}", "--check=false"
    done = subprocess.run([program, f"^({'|'.join(labels)})$", *effort], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stderr, file=sys.stderr)
    return {f"{case},{backend}": float(ms) for case, backend, ms in csv.reader(done.stdout.splitlines()[1:])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("filter", nargs="?", default="", help="a regular expression for case,backend")
    add("--kinds", nargs="+", default=["numpy", "torch", "cupy", "jax"], help="of array")
    add("--seconds", type=float, default=0.05, help="for each case")
    add(
        "--beside",
        metavar="BENCHMARK",
        help="runs this gpufeat_benchmark too, and adds how many µs more Python takes",
    )
    given = parser.parse_args()
    kinds = []
    for name in given.kinds:
        try:
            kind_named(name)
            kinds.append(name)
        except ImportError as error:
            print(f"Left out {name}: {error}", file=sys.stderr)

    rows = list(_timed(kinds, given.filter, given.seconds))
    cpp = _times_in_cpp(given.beside, {row.cpp_label for row in rows}, given.seconds) if given.beside else {}
    print("case,backend,ms" + (",µs over C++" if cpp else ""))
    for row in rows:
        over = f",{1e3 * (row.ms - cpp[row.cpp_label]):.0f}" if row.cpp_label in cpp else ""
        print(f"{row.case}{row.suffix},{row.kind},{row.ms:.4g}{over}")


if __name__ == "__main__":
    main()
