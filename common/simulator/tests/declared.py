"""Lists the functions that the simulator's headers offer to a program."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from simcc.tokens import MARKER, TOKEN

from .programs import ROOT, SIMCC, run

INCLUDE = ROOT / "common/simulator/include"
NOT_OFFERED = {"simulator", "details"}  # namespaces
NOT_NAMES = {
    "alignas",
    "decltype",
    "sizeof",
    "static_assert",
    "__attribute__",
    "visibility",
    "void",
}
ALIAS = re.compile(r"^#define (__[a-z]\w+[a-z]) [\w:]+$", re.MULTILINE)


def tokens_of(headers: list[Path]) -> Iterator[str]:
    """Those that come from the simulator's own files, with all macros expanded."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "all.cu")
        source.write_text("".join(f"#include <{h.relative_to(INCLUDE)}>\n" for h in headers))
        pieces = MARKER.split(run(SIMCC, "-E", source).stdout)
    for file, code in zip(pieces[2::4], pieces[4::4], strict=True):
        if "simulator/include/" in file:
            yield from (found["text"] for found in TOKEN.finditer(code) if found["text"])


def skip_brackets(tokens: Iterator[str]) -> None:
    for token in tokens:
        if token in "({":
            skip_brackets(tokens)
        elif token in ")}":
            return


def functions_in(tokens: Iterator[str], before: Sequence[str] = ()) -> Iterator[str]:
    """Reads one namespace or class, up to its end. Its name is among the words `before` it."""
    head: list[str] = []  # of the declaration so far
    has_parameters = False
    is_offered = True
    for token in tokens:
        if token == "}":
            return
        if token == "(":
            is_function = head[-1].isidentifier() and head[-1] not in NOT_NAMES
            is_named = "operator" not in head and head[-1] not in before
            if is_function and is_named and is_offered and not has_parameters:
                yield head[-1]
            has_parameters |= is_function or "operator" in head
            skip_brackets(tokens)
        elif token == "{" and (has_parameters or NOT_OFFERED & set(head)):
            skip_brackets(tokens)
        elif token == "{":
            yield from functions_in(tokens, head)
        elif token in ("public", "protected", "private") and not head:
            is_offered = token == "public"
            next(tokens)  # the colon
            continue
        head = [] if token in "{;" else [*head, token]
        has_parameters &= bool(head)


def declared_functions() -> set[str]:
    headers = [*INCLUDE.glob("*.h"), *INCLUDE.glob("cooperative_groups/*.h")]
    public = [header for header in headers if header.name != "small_float_functions.h"]
    aliases = [name for header in headers for name in ALIAS.findall(header.read_text())]
    return {*functions_in(tokens_of(public)), *aliases}
