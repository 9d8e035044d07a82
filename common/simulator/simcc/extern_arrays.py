"""Where a function has two `extern __shared__` arrays, or two pointers to the start of one, each
use of an element says by which name it is made. They start at one address, so nothing else could
tell observers/overlaps.cpp."""

import re

from .declarations import locals_of, texts
from .outline import Function, Outline, declarators, statement_at
from .tokens import Token
from .uses import change_after, follows_increment

BEFORE_A_VALUE = {"return", "else", "do"}

# What follows a pointer's name where it is declared, with the spaces left out.
AT_THE_START = re.compile(
    r"""= (\([^()]+\) | \w+_cast<[^()]+>)?  # = (float*)
        \(? &? (?P<array>\w+) (\[0\])? \)?  # &all[0]
        [,;]""",
    re.VERBOSE,
)


def names_in(tokens: list[Token], declaration: range) -> set[str]:
    if not {"extern", "__shared__"} <= {tokens[i].text for i in declaration}:
        return set()
    return {tokens[i].text for i in declarators(tokens, declaration)}


def elements_in(tokens: list[Token], function: Function, outer_names: set[str]) -> list[int]:
    """The name in each `name[...]` of such an array."""
    names = outer_names - {tokens[i].text for i in function.head}
    found: list[int] = []
    declaration = range(0)
    for i in function.body:
        before = tokens[i - 1]
        if tokens[i].text == "__shared__":
            declaration = statement_at(tokens, i)
            names -= {tokens[k].text for k in declarators(tokens, declaration)}
            names |= names_in(tokens, declaration)
        elif tokens[i].text not in names or i in declaration or before.text in (".", "->", "::"):
            continue
        elif before.is_name and before.text not in BEFORE_A_VALUE:
            names.remove(tokens[i].text)  # something else is declared by that name
        elif tokens[i + 1].text == "[":
            found.append(i)
    return found


def elements_by_pointer(
    tokens: list[Token], function: Function, outer_names: set[str]
) -> list[int]:
    """The name in each `name[...]` of a pointer to the start of such an array, and to no other
    place."""
    arrays = set(outer_names)
    for i in function.body:
        if tokens[i].text == "__shared__":
            arrays |= names_in(tokens, statement_at(tokens, i))
    found: list[int] = []
    for local in locals_of(tokens, function.body) if arrays else ():
        start = AT_THE_START.match(texts(tokens, local.name + 1, local.semicolon - local.name))
        if not start or start["array"] not in arrays:
            continue
        arrays.add(tokens[local.name].text)
        uses = [mention.first for mention in local.mentions(tokens)]
        later = [i for i in uses if tokens[i - 1].text + tokens[i + 1].text != "=;"]
        if all(tokens[i + 1].text == "[" for i in later):
            found += later
    return found


def name_element(tokens: list[Token], at: int, kind: str) -> None:
    last = at
    while tokens[last + 1].text == "[":
        last = tokens[last + 1].partner
    end = last + 1
    while tokens[end].text == ".":
        end += 2
    use = change_after(tokens, end) or ("updates" if follows_increment(tokens, at) else "reads")
    if tokens[at - 1].text == "&" and tokens[at - 2].text != "&":
        if not tokens[at - 3].text.startswith("atomic"):
            return
        use = "updates"
    tokens[at].wrap("::simulator::by_name(")
    how = f"::simulator::Named::{kind}, ::simulator::NamedUse::{use}"
    tokens[last].wrap(after=f', "{tokens[at].text}", {how})')


def name_extern_elements(tokens: list[Token], outline: Outline) -> None:
    outer_names = {name for each in outline.variables for name in names_in(tokens, each)}
    for function in outline.functions:
        if not function.on_device:
            continue
        for kind, find in [("array", elements_in), ("pointer", elements_by_pointer)]:
            elements = find(tokens, function, outer_names)
            if len({tokens[i].text for i in elements}) > 1:
                for i in elements:
                    name_element(tokens, i, kind)
                break
