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

import re
from enum import Enum

from .declarations import (
    Local,
    Mention,
    bracket_around,
    callee,
    counters_of,
    is_declaration,
    mention_at,
    texts,
)
from .outline import DeviceCode, Outline, statement_at
from .tokens import Token

EXTREMES = re.compile(r"f?(min|max)f?|u?l*(min|max)")
TAKES_VALUES = re.compile(
    EXTREMES.pattern + r"|if|while|switch|printf|atomic\w+|__\w+|shfl\w*|int|unsigned|float|double"
    r"|(f?abs|fma|r?sqrt|exp|log|pow|sin|cos|tanh?|floor|ceil)f?"
)
OPERATORS = {*"+-*/%|^!~<>", "<=", ">=", "==", "!="}
STORE = re.compile(r"(\*\w+|\]|->\w+)(\.\w+)*\+?=(?!=)|(^|\))atomic")
CHOICE = re.compile(r"&&|\|\||\?")
BROADCASTS = {"__shfl_sync", "__shfl", "shfl"}


class Use(Enum):
    ASSIGNS = "assigns"
    READS = "reads"  # and may change it too, as += does
    UNKNOWN = "unknown"  # such as an argument, which may be a reference


def is_counted(tokens: list[Token], mention: Mention) -> bool:
    around = {texts(tokens, mention.first - 2, 2), texts(tokens, mention.last + 1, 2)}
    return bool(around & {"++", "--"})


def is_updated(tokens: list[Token], mention: Mention) -> bool:
    operator = texts(tokens, mention.last + 1, 2)
    return is_counted(tokens, mention) or bool(re.fullmatch(r"([-+*/%|^&]|<<|>>)=", operator))


def takes_values(tokens: list[Token], name: str, outline: Outline) -> bool:
    heads = [function.head for function in outline.functions if function.name == name]
    if not heads:
        return bool(TAKES_VALUES.fullmatch(name))
    return not any(tokens[i].text == "&" for head in heads for i in head)


def use_of(tokens: list[Token], mention: Mention, outline: Outline) -> Use:
    before, after = tokens[mention.first - 1], tokens[mention.last + 1].text
    is_declared = before.is_name and before.text not in ("return", "else")
    if is_declared or after in (".", "(") or texts(tokens, mention.first - 2, 2) == ">>":
        return Use.UNKNOWN
    if before.text == "&" and tokens[mention.first - 2].text != "&":
        return Use.UNKNOWN
    if after == "=" and before.text != "*":
        return Use.ASSIGNS
    if before.text in OPERATORS or after in OPERATORS | {"&", "?", "[", "]", "->"}:
        return Use.READS
    if before.text in ("=", "return") and after in (";", ",", ")"):
        return Use.UNKNOWN if tokens[mention.first - 3].text == "&" else Use.READS
    return Use.READS if takes_values(tokens, callee(tokens, mention), outline) else Use.UNKNOWN


def is_built_on(tokens: list[Token], mention: Mention) -> bool:
    """As in `sum += x`, `best = max(best, x)` and `if (x > best)`."""
    statement = statement_at(tokens, mention.first)
    words = texts(tokens, statement.start, len(statement))
    name = re.escape(texts(tokens, mention.first, mention.last + 1 - mention.first))
    if is_updated(tokens, mention):
        return True
    if "||" in words or "&&" in words or "shfl" in callee(tokens, mention):
        return False
    return callee(tokens, mention) == "if" or bool(re.search(rf"(^|\)){name}=[^=]", words))


def steers_loop(tokens: list[Token], mention: Mention) -> bool:
    """It stands in a loop's head, with no choice beside it that might drop it."""
    bracket = bracket_around(tokens, mention.first)
    while tokens[bracket].text != "{" and tokens[bracket - 1].text not in ("for", "while"):
        bracket = bracket_around(tokens, bracket - 1)
    head = texts(tokens, bracket, tokens[bracket].partner - bracket)
    return head.startswith("(") and not CHOICE.search(head)


def is_taken_whole(tokens: list[Token], mention: Mention) -> bool:
    """As in `out[i] = part[k]`, `sum += part[k]`, `max(best, part[k])` and `counts[k]++`."""
    is_right_side = tokens[mention.first - 1].text + tokens[mention.last + 1].text == "=;"
    is_compared = bool(EXTREMES.fullmatch(callee(tokens, mention)))
    return is_right_side or is_compared or is_counted(tokens, mention)


def is_passed_on(tokens: list[Token], mention: Mention) -> bool:
    """To a new variable, or to other lanes, which are the usual ways for a value to be dropped."""
    statement = statement_at(tokens, mention.first)
    return "shfl" in callee(tokens, mention) or is_declaration(tokens, statement)


def is_stored(tokens: list[Token], mention: Mention) -> bool:
    """As in `if (i < n) out[i] = x + 1`, `*out = x`, `out->y = x` and `atomicAdd(out, x)`."""
    statement = statement_at(tokens, mention.first)
    before = texts(tokens, statement.start, mention.first - statement.start)
    return bool(STORE.search(before)) and not is_declaration(tokens, statement)


def is_fault(tokens: list[Token], read: Mention, setters: list[Mention]) -> bool:
    """In `best = max(best, x)`, the read comes first."""
    start = statement_at(tokens, read.first).start
    if steers_loop(tokens, read):
        return True
    if not any(map(read.overlaps, setters)) and is_stored(tokens, read):
        return True
    earlier = (setter for setter in setters if setter.first < start)
    return is_built_on(tokens, read) and not any(map(read.overlaps, earlier))


def is_built_on_by_callee(tokens: list[Token], mention: Mention, outline: Outline) -> bool:
    """As in `add_to(sum, x)` and `count(bins)`, where that function has a += on a parameter."""
    for function in outline.functions:
        if function.name != callee(tokens, mention):
            continue
        parameters = {tokens[i].text for i in function.head if tokens[i].is_name}
        uses = (mention_at(tokens, i) for i in function.body if tokens[i].text in parameters)
        if any(is_updated(tokens, use) for use in uses):
            return True
    return False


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
        fault = is_fault(tokens, read, setters) and not is_passed_on(tokens, read)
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
    if mentions[0] in setters and is_built_on_by_callee(tokens, mentions[0], outline):
        name = tokens[local.name].text
        tokens[local.semicolon].wrap(after=f' ::simulator::try_unset("{name}", {name});')
    if by_flag:
        follow_by_flag(tokens, local, reads, setters)
    else:
        reads = [read for read in reads if outline.bit_fields.isdisjoint(read.members[-1:])]
        compare_with_filling(tokens, reads, setters)


def check_counters(tokens: list[Token], body: range, outline: Outline) -> None:
    """As in `for (int k; k < n; ++k)`. No statement can follow that declaration, so the check is
    the value of one more variable."""
    for counter in counters_of(tokens, body):
        mentions = counter.mentions(tokens)
        if not mentions or mentions[0].first < counter.semicolon:
            continue
        before = texts(tokens, counter.semicolon, mentions[0].first - counter.semicolon)
        if use_of(tokens, mentions[0], outline) is Use.READS and not CHOICE.search(before):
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
