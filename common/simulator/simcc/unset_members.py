"""Does for the members that a constructor leaves out what unset_locals.py does for variables.

A constructor fills such a member only if some local object's first use of it is no assignment. An
object that is then built on is searched for that filling."""

from .callees import built_on_by_callees, mentions_in
from .declarations import Local, Mention, type_names_of
from .outline import Class, Function, Outline
from .tokens import Token, outermost
from .uses import first_uses, follows_if, is_built_on, is_target


def initialisers_of(tokens: list[Token], constructor: Function) -> list[str]:
    """The words from the colon to the body."""
    head = outermost(tokens, constructor.head.start, constructor.head.stop)
    colon = max((i for i in head if tokens[i].text == ":"), default=0)
    if tokens[colon - 1].text in ("", "public", "protected", "private"):
        return []
    return [token.text for token in tokens[colon : constructor.head.stop]]


def may_set_any_member(words: set[str], kind: Class) -> bool:
    return bool(words & {"this", *(method.name for method in kind.methods)})


def left_out_by(tokens: list[Token], method: Function, kind: Class) -> set[str]:
    """If it is a constructor for the device. The filling comes first in its body, so whatever runs
    before that must be understood: no method, and no other constructor."""
    head = {tokens[i].text for i in method.head}
    if method.name != kind.name or not (method.on_device and method.body):
        return set()
    initialisers = initialisers_of(tokens, method)
    earlier = {*initialisers, *kind.in_default_values}
    if head & {"~", "constexpr"} or may_set_any_member(earlier, kind):
        return set()
    if initialisers and initialisers[1] not in kind.members_and_bases:
        return set()

    def is_assigned(name: str) -> bool:
        mentions = mentions_in(tokens, method, name)
        targets = [tokens[each.first - 1] for each in mentions if is_target(tokens, each)]
        if name in head:  # a parameter hides it
            return any(before.text == "->" for before in targets)
        return any(not before.is_name for before in targets)  # `float sum = 0` hides it too

    return {name for name in kind.without_value if name not in earlier and not is_assigned(name)}


def fill_beside_default_values(tokens: list[Token], local: Local, outline: Outline) -> None:
    """`struct Mean { int size = 0; float sum; }` has no constructor to do that in, and it is not
    filled as a whole like a plain struct. unset_locals.py then looks for the filling."""
    kind = outline.class_named(tokens[local.start].text)
    if kind is None or local.dimensions or tokens[local.name - 1].text == "*":
        return
    if may_set_any_member(kind.in_default_values, kind):
        return
    uses = first_uses(tokens, local.mentions(tokens))
    built_on = {use.members[0] for use in uses if use.members and is_built_on(tokens, use)}
    name = tokens[local.name].text
    for member in sorted(built_on & set(kind.without_value) - kind.in_default_values):
        types = f"decltype({name}.{member}), decltype({name})"
        fill = f"leave_aggregate_member_unset<{types}>(__builtin_addressof({name}.{member}))"
        tokens[local.semicolon].wrap(after=f" ::simulator::{fill};")


def names_in_operators(tokens: list[Token], outline: Outline) -> set[str]:
    operators = (function for function in outline.functions if function.name == "operator")
    return {tokens[i].text for function in operators for i in function.body}


def names_built_on(
    tokens: list[Token], local: Local, uses: list[Mention], outline: Outline
) -> set[str]:
    names: set[str] = set()
    for use in uses:
        if local.has_value and follows_if(tokens, local.semicolon, use):
            continue  # as in `if (hit.found) hit.distance *= 2`
        for inner in built_on_by_callees(tokens, use, outline, type_names_of(tokens, local)):
            names |= {tokens[inner.first].text, *inner.members}
        if is_built_on(tokens, use) and tokens[use.last + 1].text != ".":
            names |= set(use.members) or names_in_operators(tokens, outline)
    return names


def check_members(
    tokens: list[Token], kind: Class, all_locals: list[Local], outline: Outline
) -> None:
    left_out = [(method, left_out_by(tokens, method, kind)) for method in kind.methods]
    may_be_unset = {name for _, names in left_out for name in names}
    if not may_be_unset:
        return
    used: set[str] = set()
    for local in all_locals:
        if kind.name not in type_names_of(tokens, local):
            continue
        uses = first_uses(tokens, local.mentions(tokens))
        built_on = names_built_on(tokens, local, uses, outline) & may_be_unset
        used |= built_on | {name for use in uses for name in use.members}
        if built_on:
            name = tokens[local.name].text
            check = f'::simulator::try_unset_members("{name}", {name})'
            tokens[local.semicolon].wrap(after=f" {check};")
    for method, names in left_out:
        for name in sorted(names & used):
            fill = f"leave_member_unset<decltype(this->{name})>(__builtin_addressof(this->{name}))"
            tokens[method.body.start].wrap(after=f" ::simulator::{fill};")
