"""Makes a use of a local variable that nothing has set show, by way of include/locals.h.

Hooks for all accesses to locals would cost too much, so only a variable that is declared with no
value is looked at. It is filled with a huge number, and then one of three things finds its uses:

- A scalar whose every mention is understood gets a flag, which g++ drops where it is plainly set.
- An element or a member is compared with the filling.
- For the rest, g++ warns where it can.

A use is a fault if it builds on the value before anything may have set it, stores a value that
nothing sets, or steers a loop. Any other value may yet be dropped, which runtime/garbage.h finds
out.
"""

from .callees import built_on_by_callees
from .declarations import Local, Mention, callee, counters_of, texts, type_names_of
from .outline import DeviceCode, Outline
from .tokens import Token
from .uses import (
    CHOICE,
    Use,
    first_uses,
    is_fault,
    is_passed_on,
    is_taken_whole,
    is_updated,
    steers_loop,
    use_of,
)

BROADCASTS = {"__shfl_sync", "__shfl", "shfl"}


def has_lambda(tokens: list[Token], scope: range) -> bool:
    return any(tokens[i].text == "[" and tokens[i - 1].text in "=(,;{}" for i in scope)


def verdict(fault: bool) -> str:
    return "::simulator::Unset::" + ("fault" if fault else "doubt")


def put_before(tokens: list[Token], read: Mention, check: str) -> None:
    """For `(check, x) += y` g++ would take the address of x, and then give each access a hook."""
    before = tokens[read.first - 1]
    ends_condition = before.text == ")" and tokens[before.partner - 1].text in (
        "if",
        "for",
        "while",
    )
    if is_updated(tokens, read) and (ends_condition or before.text in (";", "{", "}", "else")):
        tokens[read.first].wrap(f" {check}, ")
    else:
        tokens[read.first].wrap(f"({check}, ", ")")


def follow_by_flag(
    tokens: list[Token], local: Local, reads: list[Mention], setters: list[Mention]
) -> None:
    name = tokens[local.name].text
    flag = f"{name}_is_set_"
    # A jump may pass an assignment, but no initialiser.
    start = f"!::simulator::starts_unset<decltype({name})>"
    tokens[local.semicolon].wrap(after=f" bool {flag}; {flag} = {start};")
    for setter in setters:
        tokens[setter.first].wrap(f"(::simulator::mark_set({flag}), ", ")")
    for read in reads:
        is_used = is_fault(tokens, read, setters) or steers_loop(tokens, read)
        fault = is_used and not is_passed_on(tokens, read)
        check = f'::simulator::expect_flag({flag}, "{name}", {verdict(fault)}, {name})'
        put_before(tokens, read, check)


def compare_with_filling(tokens: list[Token], reads: list[Mention], setters: list[Mention]) -> None:
    """Not every read is checked, since tuned code has such arrays in its inner loops."""
    faults: list[Mention] = []
    for read in reads:
        if any(map(read.overlaps, faults)):
            continue  # one mistake draws one report
        is_telling = is_taken_whole(tokens, read)
        if is_fault(tokens, read, setters):
            faults.append(read)
        elif not is_telling and any(map(read.overlaps, setters)):
            continue
        name = tokens[read.first].text
        check = "expect_no_filling" if is_updated(tokens, read) else "read_no_filling"
        tokens[read.first].wrap(f' ::simulator::{check}("{name}", {verdict(read in faults)}, ')
        tokens[read.last].wrap(after=")")


def is_built_on_elsewhere(
    tokens: list[Token], local: Local, mentions: list[Mention], outline: Outline
) -> bool:
    type_names = type_names_of(tokens, local)
    uses = first_uses(tokens, mentions)
    return any(any(built_on_by_callees(tokens, use, outline, type_names)) for use in uses)


def check_unset(
    tokens: list[Token], local: Local, mentions: list[Mention], outline: Outline
) -> None:
    is_pointer = tokens[local.name - 1].text == "*" and local.dimensions == 0
    if is_pointer:
        mentions = [Mention(mention.first, mention.first, 0, ()) for mention in mentions]
    reads: list[Mention] = []
    setters: list[Mention] = []
    all_known = True
    for mention in mentions:
        is_element = mention.subscripts == local.dimensions
        kind = use_of(tokens, mention, outline) if is_element else Use.UNKNOWN
        (reads if kind is Use.READS else setters).append(mention)
        all_known &= kind is not Use.UNKNOWN

    is_scalar = all(mention.last == mention.first for mention in mentions) and not local.dimensions
    by_flag = is_scalar and all_known and not has_lambda(tokens, local.scope)
    # With nothing to set it, g++'s warning cannot be a false one.
    is_sent = any(callee(tokens, mention) in BROADCASTS for mention in mentions)
    may_warn = not setters or not (by_flag or is_sent)
    fill = f"::simulator::leave_unset<{str(may_warn).lower()}>({tokens[local.name].text})"
    tokens[local.semicolon].wrap(after=f" {fill};")
    if is_pointer:
        return  # the runtime knows the filling in an address
    if by_flag:
        follow_by_flag(tokens, local, reads, setters)
        return
    if is_built_on_elsewhere(tokens, local, mentions, outline):
        name = tokens[local.name].text
        tokens[local.semicolon].wrap(after=f' ::simulator::try_unset("{name}", {name});')
    reads = [read for read in reads if outline.bit_fields.isdisjoint(read.members[-1:])]
    compare_with_filling(tokens, reads, setters)


def is_read_unset(tokens: list[Token], counter: Local, condition: range, outline: Outline) -> bool:
    """Nothing in the loop sets it, or the condition is sure to read it first."""
    mentions = counter.mentions(tokens)
    uses = [use_of(tokens, mention, outline) for mention in mentions]
    if not mentions or uses[0] is not Use.READS or mentions[0].first < counter.semicolon:
        return False
    before = texts(tokens, condition.start, mentions[0].first - condition.start)
    is_read_first = mentions[0].first in condition and not CHOICE.search(before)
    return is_read_first or set(uses) == {Use.READS}


def check_counters(tokens: list[Token], body: range, outline: Outline) -> None:
    """As in `for (int k; k < n; ++k)`. No statement can follow that declaration, so the check is
    the value of one more variable."""
    for counter, condition in counters_of(tokens, body):
        if is_read_unset(tokens, counter, condition, outline):
            name = tokens[counter.name].text
            check = f'::simulator::found_unset_counter("{name}", {name})'
            tokens[counter.semicolon].wrap(f", *{name}_check_ [[maybe_unused]] = {check}")


def ask_for_warnings(tokens: list[Token], code: DeviceCode) -> None:
    """In device code alone. They stay warnings with -Werror, since nvcc would build the file."""

    def pragmas(token: Token, *settings: str) -> str:
        lines = "".join(f"\n#pragma GCC diagnostic {setting}" for setting in settings)
        return f'{lines}\n# {token.line} "{token.file}"\n'

    first, last = tokens[code.body.start], tokens[code.body.stop]
    kinds = ("uninitialized", "maybe-uninitialized", "return-local-addr")
    warnings = [f'warning "-W{kind}"' for kind in kinds]
    first.wrap(after=pragmas(first, "push", *warnings))
    last.wrap(pragmas(last, "pop"))
