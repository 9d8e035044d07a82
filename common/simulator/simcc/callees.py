"""Follows a variable into the functions of its file, to see whether they build on its value. It
goes by names, so of two overloads either may answer."""

from collections.abc import Iterator
from itertools import dropwhile

from .declarations import Mention, bracket_around, callee, mention_at
from .outline import Function, Outline, declarators, without_templates
from .tokens import Token, outermost
from .uses import first_uses, is_built_on

MOST_CALLS_AWAY = 4


def mentions_in(tokens: list[Token], function: Function, name: str) -> list[Mention]:
    """Those of a parameter or of a member, but not of another object's member."""

    def is_own(i: int) -> bool:
        return tokens[i - 1].text not in (".", "->") or tokens[i - 2].text == "this"

    found = (i for i in function.body if tokens[i].text == name and is_own(i))
    return [mention_at(tokens, i, (".", "->")) for i in found]


def parameters_of(tokens: list[Token], function: Function) -> list[int]:
    head = without_templates(tokens, outermost(tokens, function.head.start, function.head.stop))
    after_name = dropwhile(lambda i: tokens[i].text != function.name, head)
    bracket = next(i for i in after_name if tokens[i].text == "(")
    return declarators(tokens, range(bracket + 1, tokens[bracket].partner))


def as_argument(tokens: list[Token], mention: Mention, outline: Outline) -> Iterator[list[Mention]]:
    """The mentions of the parameter that it becomes."""
    if tokens[mention.last + 1].text not in (",", ")", "+"):
        return
    before = outermost(tokens, bracket_around(tokens, mention.first) + 1, mention.first)
    position = sum(tokens[i].text == "," for i in before)
    for function in outline.functions:
        if function.name != callee(tokens, mention):
            continue
        for name in parameters_of(tokens, function)[position : position + 1]:
            found = mentions_in(tokens, function, tokens[name].text)
            if tokens[name - 1].text in ("*", "__restrict__"):  # a test of the pointer is no use
                found = [m for m in found if m.last > m.first or callee(tokens, m) != "if"]
            yield found


def as_object(tokens: list[Token], mention: Mention, outline: Outline) -> Iterator[list[Mention]]:
    """The mentions of each member, in the method that is called on it."""
    if tokens[mention.last + 1].text != ".":
        return
    for kind in outline.classes:
        for method in kind.methods:
            if method.name == tokens[mention.last + 2].text:
                yield from (mentions_in(tokens, method, name) for name in kind.without_value)


def built_on_by_callees(
    tokens: list[Token], mention: Mention, outline: Outline, calls_away: int = 1
) -> Iterator[Mention]:
    """The += in what `add_to(sum, x)` or `total.add(x)` calls, if it is the first use there."""
    if calls_away > MOST_CALLS_AWAY:
        return
    for uses in (*as_argument(tokens, mention, outline), *as_object(tokens, mention, outline)):
        for use in first_uses(tokens, uses):
            if is_built_on(tokens, use):
                yield use
            yield from built_on_by_callees(tokens, use, outline, calls_away + 1)
