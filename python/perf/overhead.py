"""Times every operation from Python. It prints case,backend,ms, under the names of the C++ benchmark.

The backend is the kind of array. A case that ends in /new makes its results; others pass the last ones in.
"""

import argparse
import csv
import importlib
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from python_cases import Case, all_cases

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


def forms_of(case: Case, name: str) -> Iterator[tuple[str, Callable[[], object]]]:
    kind, outputs = kind_named(name), case.outputs.split()
    call = partial(case.function, *map(kind.send, case.inputs))
    if not case.inputs:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("filter", nargs="?", default="", help="a regular expression for case,backend")
    add("--kinds", nargs="+", default=["numpy", "torch", "cupy", "jax"], help="of array")
    add("--seconds", type=float, default=0.05, help="for each case")
    add("--beside", type=Path, help="gpufeat_benchmark's output; adds how many µs more Python takes")
    given = parser.parse_args()
    rows = csv.reader(given.beside.read_text().splitlines()[1:] if given.beside else [])
    cpp = {(case, backend): float(ms) for case, backend, ms in rows}
    kinds = {}
    for name in given.kinds:
        try:
            kinds[name] = kind_named(name)
        except ImportError as error:
            print(f"Left out {name}: {error}", file=sys.stderr)

    print("case,backend,ms" + (",µs over C++" if cpp else ""))
    for case in all_cases():
        for name, kind in kinds.items():
            label = "survey/{}/size/{}x{}{}".format(case.operation, *case.size, "/host" * (name == "numpy"))
            if case.form == ("enqueued" if name == "numpy" else "host") or not re.search(
                given.filter, f"{label},{name}"
            ):
                continue
            for suffix, call in forms_of(case, name):
                ms, in_cpp = median_ms(call, given.seconds), cpp.get((label, kind.cpp_backend))
                print(f"{label}{suffix},{name},{ms:.4g}" + (f",{1e3 * (ms - in_cpp):.0f}" if in_cpp else ""))


if __name__ == "__main__":
    main()
