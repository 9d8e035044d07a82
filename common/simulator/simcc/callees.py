"""Follows a variable into the functions of its file, to see whether they build on its value.

A wrong "yes" is worse than a wrong "no": an object may rightly be stored with padding or free slots
that nothing has set, and garbage that is tried in those would then seem to be used."""

from collections.abc import Iterator

from .declarations import Mention, bracket_around, callee, mention_at
from .outline import Function, Outline, declarators, parameters_of
from .tokens import Token, outermost
from .uses import (
    first_uses,
    follows_if,
    is_built_on,
    is_counted,
    is_target,
    is_updated,
    steers_loop,
)

MOST_CALLS_AWAY = 4


def mentions_in(tokens: list[Token], function: Function, name: str) -> list[Mention]:
    """Those of a parameter or of a member, but not of another object's member."""

    def is_own(i: int) -> bool:
        return tokens[i - 1].text not in (".", "->") or tokens[i - 2].text == "this"

    found = (i for i in function.body if tokens[i].text == name and is_own(i))
    return [mention_at(tokens, i, (".", "->")) for i in found]


def uses_through_pointer(tokens: list[Token], mentions: list[Mention]) -> list[Mention]:
    """None, if the pointer itself is moved. A test of it is no use of what it points to."""
    bare = [mention for mention in mentions if mention.first == mention.last]
    for mention in bare:
        is_dereferenced = tokens[mention.first - 1].text == "*"
        if is_counted(tokens, mention) or (is_updated(tokens, mention) and not is_dereferenced):
            return []
    tests = [each for each in bare if callee(tokens, each) == "if" or steers_loop(tokens, each)]
    return [mention for mention in mentions if mention not in tests]


def sure_first_uses(
    tokens: list[Token], function: Function, mentions: list[Mention]
) -> Iterator[Mention]:
    """Not one in a branch, if the function also sets it: an earlier call may have gone that way."""
    targets = [mention for mention in mentions if is_target(tokens, mention)]
    for use in first_uses(tokens, mentions):
        if not (any(map(use.overlaps, targets)) and follows_if(tokens, function.body.start, use)):
            yield use


def as_argument(tokens: list[Token], mention: Mention, outline: Outline) -> Iterator[Mention]:
    """The first uses of the parameter that it becomes. Overloads cannot be told apart."""
    wanted = callee(tokens, mention)
    called = [each for each in outline.functions if each.body and each.name == wanted]
    if len(called) != 1 or tokens[mention.last + 1].text not in (",", ")", "+"):
        return
    before = outermost(tokens, bracket_around(tokens, mention.first) + 1, mention.first)
    position = sum(tokens[i].text == "," for i in before)
    for parameter in parameters_of(tokens, called[0])[position : position + 1]:
        name = declarators(tokens, range(parameter[0], parameter[-1] + 1))[0]
        found = mentions_in(tokens, called[0], tokens[name].text)
        if tokens[name - 1].text in ("*", "__restrict__"):
            found = uses_through_pointer(tokens, found)
        yield from sure_first_uses(tokens, called[0], found)


def as_object(
    tokens: list[Token], mention: Mention, outline: Outline, type_names: set[str]
) -> Iterator[Mention]:
    """The first uses of each member, in the method that is called on it."""
    if tokens[mention.last + 1].text != "." or mention.members:
        return
    for kind in outline.classes:
        called = [each for each in kind.methods if each.name == tokens[mention.last + 2].text]
        if kind.name not in type_names or len(called) != 1:
            continue
        for name in kind.without_value:
            yield from sure_first_uses(tokens, called[0], mentions_in(tokens, called[0], name))


def built_on_by_callees(
    tokens: list[Token],
    mention: Mention,
    outline: Outline,
    type_names: set[str],
    calls_away: int = 1,
) -> Iterator[Mention]:
    """The += in what `add_to(sum, x)` or `total.add(x)` calls, if it is the first use there."""
    if calls_away > MOST_CALLS_AWAY:
        return
    uses = [
        *as_argument(tokens, mention, outline),
        *as_object(tokens, mention, outline, type_names),
    ]
    for use in uses:
        if is_built_on(tokens, use) or steers_loop(tokens, use):
            yield use
        yield from built_on_by_callees(tokens, use, outline, type_names, calls_away + 1)
