"""nvcc reads a file twice, and defines __CUDA_ARCH__ for the device alone. Here one text serves
both sides, so a function whose body differs between them gets both, and chooses as it runs."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .outline import device_lambdas, outline_of
from .tokens import MARKER, Token, tokenise

CHOICE = "{ if (__builtin_is_constant_evaluated() || ::simulator::on_device()) "


@dataclass
class Body:
    name: str
    on_host: bool
    tokens: list[Token]

    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    def text(self) -> str:
        """It keeps its lines wherever it is put."""
        first = self.tokens[0]
        rest = "".join(token.before + token.written for token in self.tokens[1:])
        return f'\n# {first.line} "{first.file}"\n{first.written}{rest}'

    def resumed(self) -> str:
        return f'\n# {self.tokens[-1].line} "{self.tokens[-1].file}"\n'


def files_that_ask(text: str) -> list[str]:
    """The user's files, among those in this preprocessed text, that have the macro."""
    files = {file for _, file, flags in MARKER.findall(text) if "3" not in flags}
    return [
        f for f in sorted(files) if Path(f).is_file() and b"__CUDA_ARCH__" in Path(f).read_bytes()
    ]


def bodies(tokens: list[Token]) -> Iterator[Body]:
    """The device code within a host function, which is its lambdas, comes before it."""
    for function in outline_of(tokens).functions:
        for code in device_lambdas(tokens, function) if function.on_host else []:
            yield Body("lambda", code.on_host, tokens[code.body.start : code.body.stop + 1])
        if function.body and function.on_host:
            yield Body(function.name, True, tokens[function.body.start : function.body.stop + 1])


def by_place(tokens: list[Token]) -> dict[tuple[object, ...], Body]:
    found: dict[tuple[object, ...], Body] = {}
    seen: Counter[tuple[object, ...]] = Counter()
    for body in bodies(tokens):
        place = (body.tokens[0].file, body.tokens[0].line, body.name)
        found[(*place, seen[place])] = body
        seen[place] += 1
    return found


def declared_for_the_host_alone(body: Body, for_device: str, for_host: str) -> str:
    for name in sorted({token.text for token in body.tokens if token.is_name}):
        word = re.compile(rf"\b{name}\b")
        if not word.search(for_device) and len(word.findall(for_host)) > body.words().count(name):
            return name
    return ""


def warn(place: str, words: str) -> None:
    print(f"{place}: warning: in the simulator, {words}", file=sys.stderr)


def with_host_side(for_device: str, for_host: str) -> str:
    device, on_host = tokenise(for_device), by_place(tokenise(for_host).tokens)
    if any("/thrust/" in header for header in device.headers):
        warn(
            f"{files_that_ask(for_device)[0]}:1",
            "__CUDA_ARCH__ is not defined after Thrust's headers, even in a kernel",
        )
    for place, body in by_place(device.tokens).items():
        other = on_host.get(place, body)
        if other.words() == body.words():
            continue
        name = declared_for_the_host_alone(other, for_device, for_host) if body.on_host else ""
        if name:
            warn(
                f"{place[0]}:{place[1]}",
                f"{body.name} takes the __CUDA_ARCH__ branch on the host too, since only the"
                f" host's side declares {name}",
            )
        elif body.on_host:
            body.tokens[0].wrap(CHOICE)
            body.tokens[-1].wrap(after=f" else {other.text()} }}")
        # The host's side of a function must hold its lambdas as the device has them.
        whole = body.text() + other.resumed()
        for token in other.tokens[1:]:
            token.before = token.output = ""
        other.tokens[0].output = whole
    return device.text()
