"""Marks the loops of device code that may be endless although their state never repeats, as when
a sum grows while the index stands still. runtime/endless_loops.cpp counts their idle rounds."""

import re
from collections.abc import Callable
from itertools import pairwise

from .declarations import bracket_around, texts
from .extern_arrays import BEFORE_A_VALUE
from .outline import Function, Outline, declarators, end_of_body, end_of_statement, statement_at
from .tokens import Token, outermost
from .uses import change_after, follows_increment

BUILT_IN = {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"}
NOT_VARIABLES = BUILT_IN | {"true", "false"}
NOT_PRIVATE = {"volatile", "static", "__shared__"}
NARROW = {"char", "short", "int8_t", "uint8_t", "int16_t", "uint16_t"}
UNSIGNED = re.compile(r"unsigned|unsignedint|size_t|uint\d+_t")  # with no spaces
WAYS_OUT = {"break", "return", "goto"}

# The head of a loop, with its spaces left out.
SCALES_ZERO = re.compile(
    r"""  .* =0; [^;]*; \w+ (\*|<<)= \d+  # int s = 0; s < n; s *= 2
        | .* >=0;       \w+ (/|>>)=  \d+  # int s = n; s >= 0; s /= 2""",
    re.VERBOSE,
)


def variables_in(tokens: list[Token], span: range) -> set[str]:
    return {
        tokens[i].text
        for i in span
        if tokens[i].is_name
        and tokens[i].text not in NOT_VARIABLES
        and not (tokens[i - 1].text == "." and tokens[i - 2].text in BUILT_IN)
    }


def changed_in(tokens: list[Token], span: range) -> set[str]:
    """The names that are assigned to, or of which an element is."""

    def is_changed(i: int) -> bool:
        end = i + 1
        while tokens[end].text == "[":
            end = tokens[end].partner + 1
        if tokens[i - 1].text + tokens[end].text in ("?:", ":)"):  # (below ? low : high) = middle
            end = tokens[bracket_around(tokens, i)].partner + 1
        return bool(change_after(tokens, end)) or follows_increment(tokens, i)

    return {tokens[i].text for i in span if tokens[i].is_name and is_changed(i)}


def handed_out_in(tokens: list[Token], span: range) -> set[str]:
    """The names that a call may change, as its argument or as its object."""

    def is_handed_out(i: int) -> bool:
        before, after = tokens[i - 1].text, tokens[i + 1].text
        is_object = after in (".", "->") and tokens[i + 3].text == "("
        return is_object or (before in "(,{&" and after in ",)}")

    return {tokens[i].text for i in span if tokens[i].is_name and is_handed_out(i)}


def has_call(tokens: list[Token], span: range) -> bool:
    return any(tokens[i].text == "(" and tokens[i - 1].is_name for i in span[1:])


def has_pointer(tokens: list[Token], span: range) -> bool:
    def dereferences(i: int) -> bool:
        before = tokens[i - 1].text
        return tokens[i].text == "*" and not (before[0].isalnum() or before[0] in "_)")

    return any(tokens[i].text in ("[", "->") or dereferences(i) for i in span)


def is_private(tokens: list[Token], name: str, function: Function, constants: set[str]) -> bool:
    """Whether it is constant, or the thread's own with no pointer, reference or lambda for it."""
    span = range(function.head.start, function.body.stop)
    if any(tokens[i].text == "[" and tokens[i + 1].text == "&" for i in span):
        return False
    is_declared = name in constants
    for i in (i for i in span if tokens[i].text == name):
        before = tokens[i - 1]
        is_bound = before.text in "=({" and tokens[i - 3].text == "&"
        if is_bound or (before.text == "&" and tokens[i - 2].text != "&"):
            return False
        if before.is_name and before.text not in BEFORE_A_VALUE:
            declaration = range(i - 3, i) if i in function.head else statement_at(tokens, i)
            if NOT_PRIVATE & {tokens[k].text for k in declaration}:
                return False
            is_declared = True
    return is_declared


def is_stride(tokens: list[Token], step: range) -> bool:
    """Whether it is `i += stride`, by one that may be zero, or too small for a float."""
    words = [tokens[i].text for i in step]
    if words[1:3] not in (["+", "="], ["-", "="]) or "".join(words[3:]).isdigit() or "," in words:
        return False
    stride = step[3:]
    return not (
        has_call(tokens, stride) or has_pointer(tokens, stride) or changed_in(tokens, stride)
    )


def narrow_counter(tokens: list[Token], condition: range, step: range) -> str:
    """The i of `for (char i = 0; i < limit; ++i)`, where the limit may be out of its reach."""
    words = [tokens[i].text for i in condition]
    if words[1:2] not in (["<"], ["<="]) or {"|", "&", "?", ","} & set(words):
        return ""
    if [tokens[i].text for i in step] not in (["+", "+", words[0]], [words[0], "+", "+"]):
        return ""
    start = [tokens[i].text for i in range(tokens[step.stop].partner + 1, condition.start)]
    is_narrow = any(a in NARROW and b == words[0] for a, b in pairwise(start))
    return words[0] if is_narrow else ""


def head_of(tokens: list[Token], step: range) -> str:
    """All that is in the loop's brackets, with no spaces."""
    start = tokens[step.stop].partner + 1
    return texts(tokens, start, step.stop - start)


def unsigned_countdown(tokens: list[Token], condition: range, step: range) -> str:
    """The i of `for (size_t i = n; i >= 0; --i)`, which is never below 0."""
    i = tokens[condition.start].text
    start, _, rest = head_of(tokens, step).partition(";")
    type_name, is_declared, _ = start.partition(f"{i}=")
    counts_down = rest in (f"{i}>=0;--{i}", f"{i}>=0;{i}--")
    return i if is_declared and UNSIGNED.fullmatch(type_name) and counts_down else ""


def enclose(tokens: list[Token], span: range, start: str, end: str) -> None:
    """From outside, since later rewritings wrap the tokens within."""
    tokens[span.start - 1].wrap(after=start)
    tokens[span.stop].wrap(end)


def mark_as_idle(tokens: list[Token], condition: range, is_sure: bool) -> None:
    start = " ::simulator::begin_round(static_cast<bool>("
    enclose(tokens, condition, start, f"), {str(is_sure).lower()})")


def mark_step(tokens: list[Token], step: range, counter: str, function: str) -> None:
    bits = f"::simulator::bits_of_counter({counter})"
    start = f"__extension__({{ const auto counter_before_ = {bits}; "
    enclose(tokens, step, start, f"; ::simulator::{function}(counter_before_, {bits}); }})")


def mark_loop(
    tokens: list[Token], is_own: Callable[[str], bool], condition: range, step: range, body: range
) -> None:
    variables = variables_in(tokens, condition)
    assigned = changed_in(tokens, body)
    only_waits = not step and all(tokens[i].text in ("{", "}", ";", "continue") for i in body)
    if only_waits and [tokens[i].text for i in condition] in ([], ["1"], ["true"]):
        # g++ gives a loop with nothing in it no hook.
        enclose(tokens, condition, "::simulator::begin_round(true, true)", "")
        for i in condition:
            tokens[i].output = ""
    if not variables or changed_in(tokens, condition) or variables & assigned:
        return
    if has_call(tokens, condition):
        if only_waits:
            mark_as_idle(tokens, condition, False)
        return
    by_variables_alone = not has_pointer(tokens, condition)
    by_variables_alone &= not any(tokens[i].text in WAYS_OUT for i in body)
    may_change = assigned | handed_out_in(tokens, body)

    def stay_the_same(names: set[str]) -> bool:
        return by_variables_alone and not names & may_change and all(map(is_own, names))

    if is_stride(tokens, step) and tokens[step.start].text in variables:
        if stay_the_same(variables_in(tokens, step[3:])):
            mark_step(tokens, step, tokens[step.start].text, "end_round")
    elif counter := narrow_counter(tokens, condition, step):
        if stay_the_same(variables - {counter}):
            mark_step(tokens, step, counter, "end_round_upwards")
    elif counter := unsigned_countdown(tokens, condition, step):
        if stay_the_same(variables):
            mark_step(tokens, step, counter, "end_round_upwards")
    elif SCALES_ZERO.fullmatch(head_of(tokens, step)) and tokens[step.start].text in variables:
        if stay_the_same(variables):
            mark_step(tokens, step, tokens[step.start].text, "end_round")
    elif not variables & (may_change | changed_in(tokens, step) | handed_out_in(tokens, step)):
        mark_as_idle(tokens, condition, stay_the_same(variables))


def mark_loops_of(tokens: list[Token], function: Function, constants: set[str]) -> None:
    def is_own(name: str) -> bool:
        return is_private(tokens, name, function, constants)

    bodies_of_do: dict[int, range] = {}
    for i in function.body:
        if tokens[i].text == "do":
            end = end_of_statement(tokens, i + 1) + 1
            bodies_of_do[end] = range(i + 1, end)
        # A directive, as OpenMP's, may need the loop in its usual form.
        if tokens[i].text not in ("for", "while") or "omp" in tokens[i].before:
            continue
        close = tokens[i + 1].partner
        body = bodies_of_do.get(i) or range(close + 1, end_of_body(tokens, close + 1) + 1)
        ends = [k for k in outermost(tokens, i + 2, close) if tokens[k].text == ";"]
        if tokens[i].text == "while":
            mark_loop(tokens, is_own, range(i + 2, close), range(close, close), body)
        elif len(ends) == 2:
            mark_loop(tokens, is_own, range(ends[0] + 1, ends[1]), range(ends[1] + 1, close), body)


def constants_of(tokens: list[Token], outline: Outline) -> set[str]:
    names: set[str] = set()
    for declaration in outline.variables:
        words = {tokens[i].text for i in declaration}
        if "constexpr" in words or ("const" in words and not words & {"volatile", "&", "*"}):
            names |= {tokens[i].text for i in declarators(tokens, declaration)}
    return names


def mark_loops(tokens: list[Token], outline: Outline) -> None:
    constants = constants_of(tokens, outline)
    for function in outline.functions:
        if function.on_device:
            mark_loops_of(tokens, function, constants)
