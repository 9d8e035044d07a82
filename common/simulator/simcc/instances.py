"""Finds explicit instances, as of `template class Sum<float>;`. Other files count on these, so they
keep their names, where names.py gives every other inline function a new one."""

import re

from .outline import without_templates
from .tokens import Token, outermost

MANGLED_START = re.compile(r"_Z(?:N[KVRO]*)?")
LENGTH = re.compile(r"\d+")


def instantiated_names(tokens: list[Token]) -> set[str]:
    """In `template void ns::Sum<float>::add(int)`, those are Sum and add."""
    names = set()
    for start, token in enumerate(tokens):
        begins_declaration = tokens[start - 1].text in ("", ";", "{", "}")
        if token.text != "template" or tokens[start + 1].text == "<" or not begins_declaration:
            continue
        end = next((i for i in range(start, len(tokens)) if tokens[i].text == ";"), start)
        words = without_templates(tokens, outermost(tokens, start, end))
        # The qualified name stands before the parameters, or else at the end.
        openers = [k for k, i in enumerate(words) if tokens[i].text == "("]
        for k in range((openers[-1] if openers else len(words)) - 1, 0, -1):
            name, following = tokens[words[k]], tokens[words[k] + 1]
            if name.is_name and following.text in ("<", "("):
                names.add(name.text)
            if name.is_name and tokens[words[k - 1]].text != "::":
                break
    return names


def qualified_name(symbol: str) -> list[str]:
    """Its parts, up to the first template argument."""
    start = MANGLED_START.match(symbol)
    at = start.end() if start else len(symbol)
    parts = []
    while length := LENGTH.match(symbol, at):
        at = length.end() + int(length[0])
        parts.append(symbol[length.end() : at])
    return parts


def explicit_instances(tokens: list[Token], symbols: frozenset[str]) -> frozenset[str]:
    names = instantiated_names(tokens)
    return frozenset(symbol for symbol in symbols if names.intersection(qualified_name(symbol)))
