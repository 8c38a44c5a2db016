"""Finds C++ that GCC and Clang accept, but MSVC refuses or reads differently. Usage: portability.py FILE...

Clang finds the extensions of the language itself, through -pedantic-errors in tidy.py. These rules cover
what it lets pass. Code in a conditional that names a system or a compiler is taken to know where it is.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LONGEST_PIECE, LONGEST_LITERAL = 16380, 65535
STRING = r'R"(?P<end>\w*)\((?P<raw>.*?)\)(?P=end)"|"(?P<plain>(?:\\.|[^"\\\n])*)"'
COMMENT_OR_LITERAL = re.compile(rf"//[^\n]*|/\*.*?\*/|{STRING}|(?<!\w)'(?:\\.|[^'\\\n])+'", re.DOTALL)
# CUDA always has doubles, so only an OpenCL compiler reads the code for their absence.
PLATFORM = re.compile(r"_WIN32|_MSC_VER|GPUFEAT_X86|HAS_DOUBLES|__(APPLE|linux|GNUC|GLIBC|OPENCL_VERSION)__")


class Rule(NamedTuple):
    pattern: str
    problem: str
    example: str


RULES = (
    Rule(
        r"\b(__attribute__|__int128|__typeof__|__restrict__|__PRETTY_FUNCTION__|__builtin_(?!assume\b)\w+)",
        "is GCC's own",
        "struct __attribute__((packed)) A;",
    ),
    Rule(r"^# *(warning|include_next|pragma GCC)\b", "is a directive that MSVC lacks", "#warning old"),
    Rule(
        r"\b(and|or|not|xor|bitand|bitor|compl|and_eq|or_eq|xor_eq|not_eq)\b",
        "is no operator in MSVC's default mode",
        "bool c = a or b;",
    ),
    Rule(r"\bM_(PI|E|SQRT|LN|LOG|[12]_)\w*", "is not standard; use CV_PI and the like", "float a = M_PI_2;"),
    Rule(
        r"^# *include <(unistd|dlfcn|pthread|strings|alloca|dirent|sched|cpuid|sys/(?!stat|types)\w+)\.h>",
        "is a header that Windows lacks",
        "#include <sys/mman.h>",
    ),
    Rule(
        r"\b(ssize_t|(setenv|unsetenv|strn?casecmp|posix_memalign|aligned_alloc|sincosf?|mkdtemp|popen)(?=\())",
        "is missing from Microsoft's C library",
        'setenv("A", "1", 0);',
    ),
    Rule(
        r"(?<!long )\b(long\b(?! long| double)|ulong\b|\d+U?L(?= <<))",
        "has 32 bits on Windows; use int64_t, or Long or Offset in a kernel",
        "unsigned long bytes;",
    ),
)
# Each looks like one of those, and must pass.
HARMLESS = """long long a = 1'000 + '"'; long double b; // M_PI or long
const char* text = "not M_PI";
#ifndef _WIN32
#ifdef A
#endif
#include <unistd.h>
#endif
"""


def without_comments_and_literals(text: str) -> str:
    return COMMENT_OR_LITERAL.sub(lambda found: " " + "\n" * found[0].count("\n"), text)


def unguarded_lines(code: str) -> Iterator[tuple[int, str]]:
    guards: list[bool] = []
    for number, line in enumerate(code.split("\n"), 1):
        if line.startswith("#if"):
            guards.append(False)
        if line.startswith(("#if", "#elif")):
            guards[-1] |= bool(PLATFORM.search(line))
        if line.startswith("#endif"):
            guards.pop()
        if not any(guards):
            yield number, line


def long_literals(text: str) -> Iterator[tuple[int, str]]:
    total = end = 0
    for found in COMMENT_OR_LITERAL.finditer(text):
        length = len((found["raw"] or found["plain"] or "").encode())
        total = length + (0 if text[end : found.start()].strip() else total)
        end = found.end()
        if length > LONGEST_PIECE or total >= LONGEST_LITERAL:
            yield text.count("\n", 0, found.start()) + 1, "this string is too long for MSVC"


def problems_in(text: str) -> Iterator[tuple[int, str]]:
    yield from long_literals(text)
    for number, line in unguarded_lines(without_comments_and_literals(text)):
        for rule in RULES:
            if found := re.search(rule.pattern, line):
                yield number, f"{found[0]} {rule.problem}"


def check_rules() -> None:
    too_long = f'R"({"a" * (LONGEST_PIECE + 1)})"', f'"{"a" * LONGEST_PIECE}"\n' * 5
    for example in (*too_long, *(rule.example for rule in RULES)):
        if len(list(problems_in(HARMLESS + example))) != 1:
            sys.exit(f"the rules do not find exactly one problem in: {example[:60]}")


def main(*paths: str) -> int:
    check_rules()
    messages = [
        f"{path}:{number}: {problem}\n"
        for path in paths
        for number, problem in problems_in(Path(path).read_text(encoding="utf-8"))
    ]
    print(*messages, sep="", end="")
    return 1 if messages else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
