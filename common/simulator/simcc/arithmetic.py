"""Gives device code a GPU's result where C++ leaves it open, by way of include/arithmetic.h: for
shifts, for casts to an integer type, and for an integer's initialiser.

simcc knows no types, so it cannot see every such place. g++ checks the others as they run, and
runtime/hooks.cpp names the line.
"""

import re

from .outline import DeviceCode, Outline
from .tokens import Token, outermost

WHOLE = re.compile(
    r"(un)?signed|u?(char|short|int|long)|u?int(8|16|32|64)_t|size_t|ptrdiff_t|const|std|::"
)
NOT_OPERANDS = {"const", "mutable", "noexcept", "override", "final", "__device__"}
BEFORE_A_VALUE = {"return", "else", "case"}


def is_whole_type(tokens: list[Token]) -> bool:
    return bool(tokens) and all(WHOLE.fullmatch(token.text) for token in tokens)


def type_name(tokens: list[Token]) -> str:
    return " ".join(token.text for token in tokens if token.text != "const")


def begins_a_value(token: Token) -> bool:
    if token.is_name:
        return token.text not in NOT_OPERANDS
    return token.text in ("(", "-", "+", "*", "~", "!", "::") or is_number(token)


def is_number(token: Token) -> bool:
    return token.text.lstrip(".")[:1].isdigit()


def is_small_constant(tokens: list[Token], i: int) -> bool:
    """A number below 32 that is all of an operand: no operator that binds tighter follows it."""
    digits = tokens[i].text.rstrip("uUlL")
    return digits.isdigit() and int(digits) < 32 and tokens[i + 1].text not in "+-*/%"


def shifts_in(tokens: list[Token], start: int, end: int) -> list[int]:
    """The first token of each shift that is in no further brackets. >> may also end two templates,
    so each < after a name counts as open, until something comes that no type holds."""
    found: list[int] = []
    open_templates = 0
    for i in outermost(tokens, start, end):
        text, following = tokens[i].text, tokens[i + 1]
        is_doubled = not following.before and following.text in (text, text + "=")
        if found and found[-1] == i - 1:
            continue
        if is_doubled and (text == "<" or (text == ">" and open_templates < 2)):
            found.append(i)
        elif text == "<" and tokens[i - 1].is_name:
            open_templates += 1
        elif text == ">":
            open_templates = max(open_templates - 1, 0)
        elif text in (";", "{", "?", "|") or (text == "&" and begins_a_value(following)):
            open_templates = 0
    return found


def rewrite_shift(tokens: list[Token], i: int, sides: str) -> None:
    if not begins_a_value(tokens[i + 2]) or is_small_constant(tokens, i + 2):
        return
    if tokens[i - 1].text in ("operator", "."):  # the dot is of a fold expression
        return
    again = "=" if tokens[i + 1].text.endswith("=") else 2 * tokens[i].text
    tokens[i + 1].wrap(after=f" ::simulator::Shift<{sides}>() {again} ")


def start_of_whole_type(tokens: list[Token], end: int) -> int:
    while WHOLE.fullmatch(tokens[end - 1].text):
        end -= 1
    return end


def rewrite_cast(tokens: list[Token], i: int, sides: str) -> None:
    """`i` is the bracket of (int)x, int(x) or static_cast<int>(x)."""
    close, before = tokens[i].partner, tokens[i - 1]
    inside = tokens[i + 1 : close]
    if is_whole_type(inside):
        is_argument = before.is_name and before.text not in BEFORE_A_VALUE
        if not is_argument and begins_a_value(tokens[close + 1]):
            tokens[close].wrap(after=f"(::simulator::Cast<{sides}, {type_name(inside)}>)")
        return
    end = i - 1 if before.text == ">" else i
    start = start_of_whole_type(tokens, end)
    if start == end or (before.text == ">" and tokens[start - 2].text != "static_cast"):
        return
    # These are not casts: int (*f)(int), int (&a)[4], int(float) and thing.uint(x).
    declares = tokens[close + 1].text in ("(", "[") or tokens[start - 1].text == "<" and end == i
    is_member = tokens[start - 1].text in (".", "->") or tokens[start].text == "::"
    if inside and not (declares and is_declarator(inside)) and not is_member:
        tokens[i].wrap(after=f"::simulator::Cast<{sides}, {type_name(tokens[start:end])}>(")
        tokens[close].wrap(before=")")


def is_declarator(inside: list[Token]) -> bool:
    return inside[0].text in ("*", "&", "float", "double") or is_whole_type(inside[:1])


def rewrite_initialisers(tokens: list[Token], i: int, sides: str) -> None:
    """`i` is the first name of `int a = x, b = y`."""
    start = start_of_whole_type(tokens, i)
    kind = type_name(tokens[start:i])
    if not kind or kind.endswith("::") or tokens[start - 1].text not in ("{", "}", ";", "(", ":"):
        return
    while tokens[i].text not in (";", ")", "}"):
        is_declared = tokens[i - 1].text == "," or start_of_whole_type(tokens, i) == start
        has_value = tokens[i].is_name and tokens[i + 1].text == "=" and tokens[i + 2].text != "{"
        if is_declared and has_value and not is_small_constant(tokens, i + 2):
            tokens[i + 1].wrap(after=f" ::simulator::Initial<{sides}, {kind}>() =")
        i = max(i, tokens[i].partner) + 1


def rewrite_arithmetic(tokens: list[Token], code: DeviceCode, outline: Outline) -> None:
    sides = "::simulator::Sides::" + ("both" if code.on_host else "device")
    for i in code.body:
        if tokens[i].partner > i:
            for shift in shifts_in(tokens, i + 1, tokens[i].partner):
                assigns = tokens[shift + 1].text.endswith("=")
                if not (assigns and tokens[shift - 1].text in outline.bit_fields):
                    rewrite_shift(tokens, shift, sides)
        if tokens[i].text == "(":
            rewrite_cast(tokens, i, sides)
        elif tokens[i].is_name and tokens[i + 1].text in ("=", ","):
            rewrite_initialisers(tokens, i, sides)
