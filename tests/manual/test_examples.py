"""No example goes untested. The build takes the C++ ones, and tests/python the Python ones."""

import re
import subprocess
import textwrap

import pytest
from pages import EXAMPLES, QUOTES, ROOT, examples, examples_in

RUN_HERE = re.compile(r"gpufeat_|\w+=\S*$")
# How the other commands start, and what runs them or why nothing can.
RUN_ELSEWHERE = {
    "scripts/test": "It is what runs the tests",
    "scripts/demo": "scripts/test --manual",
    "cmake -S . -B build": "scripts/test --packages installed",
    "cmake --build build --target gpufeat_samples": "scripts/test --manual",
    "build/gpufeat_": "test_samples.py",
    "sudo cmake --install build": "The same, into a prefix of its own",
    "cpack --config build/CPackConfig.cmake": "scripts/test --packages deb",
    "sudo apt-get install": "It changes the machine; the scripts install the same, or simulate it",
    "cmake -S opencv -B build": "scripts/test --in-tree",
    "python3 opencv/modules/ts/misc/": "scripts/test --in-tree",
    "python3 -m venv ": "scripts/test --python",
    "source ~/gpufeat-venv/bin/activate": "The same",
    "pip install ": "The same",
    "gpufeat ": "tests/python/test_command.py and tests/collection",
    "scripts/bundle DIR": "It builds OpenCV with CUDA, which takes 20 minutes",
    "DIR/run": "It needs a GPU",
    "python python/perf/overhead.py": "The same",
    "python python/perf/geometry_accuracy.py": "It needs two public data sets, and half an hour",
    "python samples/": "tests/python/test_tutorials.py and test_odometry.py",
    "dask scheduler": "It needs several machines; tests/collection has a cluster on this one",
    "CUDA_VISIBLE_DEVICES=0 dask worker": "The same",
    "export MALLOC_MMAP_THRESHOLD_=": "It only tunes those workers",
    "export DASK_DISTRIBUTED__": "The same",
}


def commands_of(example):
    lines = example.code.replace("\\\n", "").splitlines()
    return [command for line in lines if (command := re.sub(r"(^|\s+)#.*", "", line))]


def test_each_example_is_in_a_language_that_is_tested():
    tested = {"cpp", "python", "sh", "cmake"}
    assert [str(example) for example in EXAMPLES if example.language not in tested] == []
    assert {example.language for example in EXAMPLES} == tested


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "Text\n\n```cpp\nf();\n\n    g();\n```\n", [(4, "cpp", "f();\n\n    g();\n")]),
        ("a.md", "1. Text\n\n   ~~~sh\n   ls\n   ~~~\n```\nf\n```", [(4, "sh", "ls\n"), (7, "", "f\n")]),
        ("a.md", "Text\n\n    f();\n", [(3, "", "f();\n")]),
        ("a.hpp", "/** Text\n@code\n    f();\n@endcode */\n\n    int a;\n", [(2, "cpp", "\nf();\n")]),
    ],
)
def test_each_way_to_write_an_example_is_seen(tmp_path, name, text, expected):
    (tmp_path / name).write_text(text)
    assert [example[1:] for example in examples_in(tmp_path / name)] == expected


@pytest.mark.parametrize("example", examples("sh"), ids=str)
@pytest.mark.usefixtures("user_folder")
def test_each_command_runs_here_or_is_accounted_for(example):
    here = [command for command in commands_of(example) if not command.startswith(tuple(RUN_ELSEWHERE))]
    assert [command for command in here if not RUN_HERE.match(command)] == []
    subprocess.run(["bash", "-euc", "\n".join(here)], check=True, timeout=900)


def test_each_command_that_is_accounted_for_is_still_in_the_manual():
    commands = [command for example in examples("sh") for command in commands_of(example)]
    assert [start for start in RUN_ELSEWHERE if not any(line.startswith(start) for line in commands)] == []


@pytest.mark.parametrize("quote", QUOTES, ids=str)
def test_each_quote_is_from_its_sample(quote):
    sample = (ROOT / quote.language.split()[1]).read_text()
    assert any(f"\n{textwrap.indent(quote.code, ' ' * depth)}" in sample for depth in (0, 4, 8))


@pytest.mark.parametrize("example", examples("cmake"), ids=str)
def test_each_cmake_example_is_from_a_project_that_is_built(example):
    projects = ROOT.glob("tests/applications/*/CMakeLists.txt")
    assert any(example.code in project.read_text() for project in projects)
