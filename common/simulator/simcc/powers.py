"""Warns of a power or a logarithm that device code cuts to an integer. The host's library gives
exactly 2048 for pow(2, 11) and 3 for log2(8.0), and a card gives a little less."""

import re
from collections.abc import Iterator

from .arithmetic import is_whole_type, start_of_whole_type
from .declarations import bracket_around, texts
from .outline import DeviceCode, statement_at
from .tokens import Token

MEANT_WHOLE = re.compile(r"pow\(\d+(\.0*)?,|log2\(")
WORDS = (
    "on a card, pow(2, 11) and log2(8.0) fall just short of a whole number, and are cut to 2047 "
    "and 2. The simulator's are exact. Use a shift, __clz or lround"
)


def is_cut(tokens: list[Token], call: int) -> bool:
    """As in `(int)pow(2, d)`, `int(pow(2, d))` and `int i = k + pow(2, d)`."""
    call -= 2 if texts(tokens, call - 2, 2) == "std::" else 0
    before = tokens[call - 1]
    if before.text == ")" and is_whole_type(tokens[before.partner + 1 : call - 1]):
        return True
    bracket = bracket_around(tokens, call)
    if tokens[bracket].text == "(" and tokens[bracket - 1].text != "for":
        end = bracket - 1 if tokens[bracket - 1].text == ">" else bracket
        return start_of_whole_type(tokens, end) < end
    start = statement_at(tokens, call).start if tokens[bracket].text == "{" else bracket + 1
    equals = next((i for i in range(start, call) if tokens[i].text in ("=", ";")), start)
    is_in_value = all(token.text != ";" for token in tokens[start:call])
    return is_in_value and is_whole_type(tokens[start : max(equals - 1, start)])


def cut_powers(tokens: list[Token], code: DeviceCode) -> Iterator[str]:
    for i in code.body:
        is_candidate = tokens[i].text in ("pow", "log2") and MEANT_WHOLE.match(texts(tokens, i, 4))
        if is_candidate and is_cut(tokens, i):
            yield f"{tokens[i].file}:{tokens[i].line}: warning: {WORDS}"
