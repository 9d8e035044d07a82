"""Splits the preprocessor's output into tokens. Only the user's files are split: the libraries'
headers hold no CUDA syntax, and are a hundred times as long."""

import re
from dataclasses import dataclass

MARKER = re.compile(r'^# (\d+) "((?:[^"\\]|\\.)*)"([ \d]*)\n', re.MULTILINE)

# < and > stand alone, so that they can be matched as brackets and <<< may be written << <.
TOKEN = re.compile(
    r"""(?P<space>(?:\s+|^\#.*)*)
    (?P<text>(?:u8|[uUL])?R"(?P<tag>[^(\s]*)\((?s:.*?)\)(?P=tag)"
    |(?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    |\.?\d(?:[eEpP][+-]|'\w|[\w.])*
    |[\w$]+
    |::|->|[=!<>]=(?!>)|.|\Z)""",
    re.VERBOSE | re.MULTILINE,
)

# Before the preprocessor, there are also comments, and directives that go on over several lines.
TYPED_TOKEN = re.compile(
    r"\s+|//.*|/\*(?s:.*?)\*/|(?P<directive>\#(?:.*\\\r?\n)*.*)|" + TOKEN.pattern, TOKEN.flags
)

SPACES = re.compile(r"\b__(?:host|device|global)__\b")
OPENERS = {"(": ")", "[": "]", "{": "}"}


class SourceError(Exception):
    """What nvcc would refuse, or the simulator does not have. Each line names a place."""


@dataclass(eq=False)
class Token:
    text: str
    file: str
    line: int
    before: str = ""  # spaces, directives and libraries' code
    output: str | None = None  # what takes the text's place
    partner: int = -1  # of a bracket

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()

    @property
    def written(self) -> str:
        return self.text if self.output is None else self.output

    def error(self, words: str) -> str:
        return f"{self.file}:{self.line}: error: {words}"

    def wrap(self, before: str = "", after: str = "") -> None:
        self.output = before + self.written + after


@dataclass
class Source:
    tokens: list[Token]  # the last is empty, and ends the file
    headers: list[str]  # of libraries
    c_library: str  # the code of those that are not C++'s own
    cpp_library: str  # and of the others

    def text(self) -> str:
        return "".join(t.before + t.written for t in self.tokens)


def tokenise(text: str) -> Source:
    tokens: list[Token] = []
    headers: dict[str, None] = {}
    libraries: dict[bool, list[str]] = {False: [], True: []}
    skipped: list[str] = []
    markers = list(MARKER.finditer(text := '# 1 "<text>"\n' * (not MARKER.match(text)) + text))
    for marker, following in zip(markers, [*markers[1:], None], strict=True):
        line, file, flags = int(marker[1]), marker[2], marker[3].split()
        code = text[marker.end() : following.start() if following else None]
        skipped.append(marker[0])
        if "1" in flags and "3" in flags:
            headers[file] = None
        if file in headers:
            skipped.append(SPACES.sub("", code) if "__" in code else code)
            libraries["/c++/" in file or "/thrust/" in file].append(code)
            continue
        for found in TOKEN.finditer(code):
            line += found["space"].count("\n")
            skipped.append(found["space"])
            if found["text"]:
                tokens.append(Token(found["text"], file, line, "".join(skipped)))
                line += found["text"].count("\n")
                skipped = []
    tokens.append(Token("", "", 0, "".join(skipped)))
    pair_brackets(tokens)
    return Source(tokens, list(headers), "".join(libraries[False]), "".join(libraries[True]))


def pair_brackets(tokens: list[Token]) -> None:
    waiting: list[int] = []
    for i, token in enumerate(tokens):
        if token.text in OPENERS:
            waiting.append(i)
        elif token.text in OPENERS.values():
            if not waiting:
                raise SourceError(token.error(f"this '{token.text}' closes nothing"))
            token.partner = waiting.pop()
            tokens[token.partner].partner = i
            if OPENERS[tokens[token.partner].text] != token.text:
                opener = tokens[token.partner]
                raise SourceError(opener.error(f"this '{opener.text}' is closed by '{token.text}'"))
    if waiting:
        raise SourceError(tokens[waiting[-1]].error("this bracket is never closed"))


def outermost(tokens: list[Token], start: int, end: int) -> list[int]:
    """The tokens from `start` up to `end` that are in no brackets. An opener stands for all."""
    found = []
    while start < end:
        found.append(start)
        start = max(start, tokens[start].partner) + 1
    return found


def spelled(tokens: list[Token], start: int, end: int) -> str:
    """On one line, with a space wherever the source has any."""
    return "".join(" " * bool(t.before) + t.text for t in tokens[start:end]).strip()


def scan(text: str) -> list[tuple[int, str]]:
    """The tokens of a file as it was typed, each with its position. Comments are left out, a
    directive is one token, and brackets need not pair up."""
    found = []
    for match in TYPED_TOKEN.finditer(text):
        kind = "directive" if match["directive"] else "text"
        if match[kind]:
            found.append((match.start(kind), match[kind]))
    return found


def is_at(tokens: list[Token], i: int, texts: str) -> bool:
    return [token.text for token in tokens[i : i + len(texts)]] == list(texts)
