"""Tells the runtime the bounds of a local array whose address is passed on, by way of
include/locals.h. g++ checks an index only where it can see the array's type."""

import re

from .declarations import Local, Mention, callee, locals_of, texts
from .outline import Function, Outline
from .tokens import Token, outermost


def passings(tokens: list[Token], local: Local, mentions: list[Mention]) -> list[Mention]:
    return [
        mention
        for mention in mentions
        if local.dimensions > 0
        and (mention.subscripts < local.dimensions or tokens[mention.first - 1].text == "&")
        and "sizeof" not in (tokens[mention.first - 1].text, callee(tokens, mention))
        and callee(tokens, mention) != "for"
    ]


def can_have_destructor(tokens: list[Token], local: Local) -> bool:
    """No jump may pass the declaration of an object that has one."""
    following = outermost(tokens, local.semicolon, local.scope.stop)
    return not any(
        tokens[i].text in ("case", "default")
        or (tokens[i].text == ":" and tokens[i - 2].text in ";}")
        for i in following
    )


def keeps_its_type(tokens: list[Token], mention: Mention, outline: Outline) -> bool:
    """A reference to an array has its index checked already. Tuned code casts an array to a
    vector, in its inner loops, where margins would put a hook before each access."""
    name = callee(tokens, mention)
    heads = (function.head for function in outline.functions if function.name == name)
    if any(texts(tokens, i, 2) == "(&" for head in heads for i in head):
        return True
    before = texts(tokens, mention.first - 5, 5)
    return bool(re.search(r"(float|int|double|char|half)[24]\*(>\(|\)\(?)&?$", before))


def give_margins(
    tokens: list[Token], local: Local, mentions: list[Mention], outline: Outline
) -> None:
    """`int a[4] = {1};` becomes `int a_declared_[4] = {1};`, a copy, and a reference to that."""
    passed = passings(tokens, local, mentions)
    if all(keeps_its_type(tokens, mention, outline) for mention in passed):
        return
    if not can_have_destructor(tokens, local):
        return
    if any(tokens[mention.first - 1].text == "return" for mention in passed):
        return  # so that g++ sees that mistake, and warns of it
    if any(callee(tokens, m) == "decltype" and m.first == m.last for m in mentions):
        return  # that would give the reference's type
    name = tokens[local.name].text
    declared = tokens[local.name].output = f"{name}_declared_"
    kind = f"::simulator::WithMargins<decltype({declared}), __alignof__({declared})>"
    copy = f'{kind} {name}_copy_({declared}, {str(local.has_value).lower()}, "{name}");'
    tokens[local.semicolon].wrap(after=f" {copy} auto& {name} = {name}_copy_.array();")


def make_host_arrays_known(tokens: list[Token], function: Function) -> None:
    """So that a copy past the end of one is seen, in whichever function it is made."""
    for local in locals_of(tokens, function.body):
        if local.dimensions == 0 or not can_have_destructor(tokens, local):
            continue
        if passings(tokens, local, local.mentions(tokens)):
            name = tokens[local.name].text
            known = f'const ::simulator::KnownArray {name}_known_({name}, sizeof {name}, "{name}");'
            tokens[local.semicolon].wrap(after=f" {known}")
