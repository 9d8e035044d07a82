"""Does for the members that a constructor leaves out what unset_locals.py does for variables. The
constructor fills them, and a local object that is built on at once is searched for that filling."""

from .callees import built_on_by_callees
from .declarations import Local
from .outline import Class, Function, Outline
from .tokens import Token
from .uses import first_uses, is_built_on


def left_out_by(tokens: list[Token], method: Function, kind: Class) -> list[str]:
    """The members with no value that a constructor for the device does not mention."""
    head = [tokens[i].text for i in method.head]
    is_constructor = method.name == kind.name and "~" not in head
    if not (is_constructor and method.on_device and method.body) or "constexpr" in head:
        return []
    if "this" in head or f": {kind.name} " in " ".join(head):
        return []  # other code has been at work before its body
    mentioned = {*head, *(tokens[i].text for i in method.body)}
    return [name for name in kind.without_value if name not in mentioned]


def fill_members(tokens: list[Token], outline: Outline) -> dict[str, set[str]]:
    """Returns the members that may be filled, by the name of their class."""
    filled: dict[str, set[str]] = {}
    for kind in outline.classes:
        for method in kind.methods:
            for member in left_out_by(tokens, method, kind):
                tokens[method.body.start].wrap(after=f" ::simulator::leave_member_unset({member});")
                filled.setdefault(kind.name, set()).add(member)
    return filled


def check_members(
    tokens: list[Token], local: Local, outline: Outline, filled: dict[str, set[str]]
) -> None:
    """It must be a filled member that is built on. A list whose count is set may well be stored
    with slots that are not."""
    members = {m for token in tokens[local.start : local.name] for m in filled.get(token.text, ())}
    if not members:
        return
    built_on: set[str] = set()
    for use in first_uses(tokens, local.mentions(tokens)):
        for inner in built_on_by_callees(tokens, use, outline):
            built_on |= {tokens[inner.first].text, *inner.members}
        if is_built_on(tokens, use) and tokens[use.last + 1].text != ".":
            built_on |= set(use.members) or members
    if built_on & members:
        name = tokens[local.name].text
        tokens[local.semicolon].wrap(after=f' ::simulator::try_unset_members("{name}", {name});')
