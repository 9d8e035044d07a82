"""Finds the local variables of a function, and where each is mentioned. Like outline.py it knows no
types, so it passes over whatever it is not sure of."""

from collections.abc import Iterator
from dataclasses import dataclass

from .outline import declarators, end_of_body, without_templates
from .tokens import Token, outermost, spelled

# fmt: off
NOT_LOCALS = {
    "return", "goto", "delete", "throw", "else", "do", "case", "default", "if", "for", "while",
    "switch", "using", "typedef", "namespace", "new", "asm", "__asm__", "static_assert", "static",
    "extern", "constexpr", "thread_local", "__shared__", "__constant__", "__device__", "operator",
    "co_return", "co_await", "co_yield", "sizeof", "not", "and", "or",
}
# fmt: on
TYPES = {"struct", "class", "union", "enum"}
ATTRIBUTES = {"alignas", "__attribute__"}


@dataclass
class Mention:
    """The name with the subscripts and members that follow it, as in `points[i].x`."""

    first: int
    last: int
    subscripts: int  # before any member
    members: tuple[str, ...]

    def overlaps(self, other: "Mention") -> bool:
        return all(a == b for a, b in zip(self.members, other.members, strict=False))


@dataclass
class Local:
    name: int
    start: int  # of its declaration
    semicolon: int
    scope: range  # the block that it is declared in
    dimensions: int
    has_value: bool

    def mentions(self, tokens: list[Token]) -> list[Mention]:
        return [
            mention_at(tokens, i)
            for i in range(self.name + 1, self.scope.stop)
            if tokens[i].text == tokens[self.name].text
            and tokens[i - 1].text not in (".", "->", "::")
        ]


def type_names_of(tokens: list[Token], local: Local) -> set[str]:
    """Its type's name is among them."""
    return {token.text for token in tokens[local.start : local.name]}


def mention_at(tokens: list[Token], first: int, to_member: tuple[str, ...] = (".",)) -> Mention:
    mention = Mention(first, first, 0, ())
    while True:
        following = tokens[mention.last + 1]
        if following.text == "[":
            mention.subscripts += 0 if mention.members else 1
            mention.last = following.partner
        elif following.text in to_member and tokens[mention.last + 3].text != "(":
            mention.last += 2
            mention.members += (tokens[mention.last].text,)
        else:
            return mention


def bracket_around(tokens: list[Token], i: int) -> int:
    while not tokens[i].partner > i:
        i = (tokens[i].partner if 0 <= tokens[i].partner < i else i) - 1
    return i


def callee(tokens: list[Token], mention: Mention) -> str:
    """The word before the bracket that the mention is in, such as `max` or `if`."""
    bracket = bracket_around(tokens, mention.first)
    return tokens[bracket - 1].text if tokens[bracket].text == "(" else ""


def texts(tokens: list[Token], start: int, count: int) -> str:
    return "".join(token.text for token in tokens[start : start + count])


def is_declaration(tokens: list[Token], statement: range) -> bool:
    """It begins with a type and a name, such as `unsigned int* p` or `std::array<int, 4> a`."""
    head = without_templates(tokens, outermost(tokens, statement.start, statement.stop))
    if any(tokens[i].text in NOT_LOCALS for i in head):
        return False
    names = 0
    for i in head:
        text = tokens[i].text
        if text in ATTRIBUTES | TYPES or tokens[i - 1].text in ATTRIBUTES:
            continue
        if not tokens[i].is_name and text not in ("::", "*"):
            return names > 1 and text in ("[", ",", "=", "(", "{")
        names += tokens[i].is_name and tokens[i - 1].text != "::"
    return names > 1


def statements(tokens: list[Token], block: range) -> Iterator[range]:
    """The block's own, up to their semicolons."""
    start = block.start + 1
    for i in outermost(tokens, start, block.stop):
        if tokens[i].text == ";":
            yield range(start, i)
            start = i + 1
        elif tokens[i].text == "{" and tokens[tokens[i].partner + 1].text not in (";", ","):
            is_value = any(tokens[k].text == "=" for k in outermost(tokens, start, i))
            if not is_value:
                start = tokens[i].partner + 1  # a loop, say, which needs no semicolon


def holds_members(tokens: list[Token], brace: int) -> bool:
    i = brace - 1
    while tokens[i].text not in (";", "{", "}", "(", "]", "="):
        if tokens[i].text in TYPES:
            return True
        is_attribute = tokens[i].text == ")" and tokens[tokens[i].partner - 1].text in ATTRIBUTES
        if tokens[i].text == ")" and not is_attribute:
            return False
        i = (tokens[i].partner if is_attribute else i) - 1
    return False


def specifiers_of(tokens: list[Token], statement: range) -> str:
    """The `const int` of `const int *a, b`, or nothing if they cannot be said a second time."""
    name = declarators(tokens, statement)[0]
    head = without_templates(tokens, outermost(tokens, statement.start, name))
    if any(
        tokens[i].text == "{" or tokens[i + 1].text == "*" and tokens[i].text == "(" for i in head
    ):
        return ""
    end = next((i for i in head if tokens[i].text in ("*", "&")), name)
    return spelled(tokens, statement.start, end)


def locals_of(tokens: list[Token], body: range) -> Iterator[Local]:
    for brace in body:
        if tokens[brace].text != "{" or holds_members(tokens, brace):
            continue
        block = range(brace, tokens[brace].partner)
        for statement in statements(tokens, block):
            if not is_declaration(tokens, statement):
                continue
            for name in declarators(tokens, statement):
                declarator = mention_at(tokens, name)
                following = tokens[declarator.last + 1].text
                if tokens[name - 1].text != "&" and following in (",", ";", "=", "{", "("):
                    has_value = following not in (",", ";")
                    dimensions = declarator.subscripts
                    yield Local(name, statement.start, statement.stop, block, dimensions, has_value)


def counters_of(tokens: list[Token], body: range) -> Iterator[tuple[Local, range]]:
    """What the heads of `for` loops declare with no value, each with its loop's condition."""
    for i in body:
        if tokens[i].text != "for":
            continue
        close = tokens[i + 1].partner
        clauses = list(statements(tokens, range(i + 1, close)))
        if len(clauses) != 2 or not is_declaration(tokens, clauses[0]):
            continue
        start, condition = clauses
        scope = range(i, end_of_body(tokens, close + 1))
        for name in declarators(tokens, start):
            if tokens[name + 1].text in (",", ";"):
                yield Local(name, start.start, start.stop, scope, 0, False), condition
