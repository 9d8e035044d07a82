"""What a mention does with its variable, as far as the tokens around it tell."""

import re
from enum import Enum

from .declarations import Mention, bracket_around, callee, is_declaration, texts
from .outline import Outline, statement_at
from .tokens import Token, outermost

EXTREMES = re.compile(r"f?(min|max)f?|u?l*(min|max)")
TAKES_VALUES = re.compile(
    EXTREMES.pattern + r"|if|while|switch|printf|atomic\w+|__\w+|shfl\w*|int|unsigned|float|double"
    r"|(f?abs|fma|r?sqrt|exp|log|pow|sin|cos|tanh?|floor|ceil)f?"
)
OPERATORS = {*"+-*/%|^!~<>", "<=", ">=", "==", "!="}
STORE = re.compile(r"(\*\w+|\]|->\w+)(\.\w+)*\+?=(?!=)|(^|\))atomic")
CHOICE = re.compile(r"&&|\|\||\?")


class Use(Enum):
    ASSIGNS = "assigns"
    READS = "reads"  # and may change it too, as += does
    UNKNOWN = "unknown"  # such as an argument, which may be a reference


def change_after(tokens: list[Token], end: int) -> str:
    """What the tokens from `end` do to the variable before them: "writes", "updates" or nothing."""
    first, second = tokens[end].text, tokens[end + 1].text
    if first == "=":
        return "writes"
    is_compound = (first in "+-*/%&|^" and second == "=") or first + second in ("<<=", ">>=")
    return "updates" if is_compound or first + second in ("++", "--") else ""


def follows_increment(tokens: list[Token], i: int) -> bool:
    return tokens[i - 2].text + tokens[i - 1].text in ("++", "--")


def is_counted(tokens: list[Token], mention: Mention) -> bool:
    after = texts(tokens, mention.last + 1, 2)
    return follows_increment(tokens, mention.first) or after in ("++", "--")


def is_updated(tokens: list[Token], mention: Mention) -> bool:
    is_changed = change_after(tokens, mention.last + 1) == "updates"
    return is_changed or follows_increment(tokens, mention.first)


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


def words_before(tokens: list[Token], mention: Mention) -> str:
    """In its statement."""
    start = statement_at(tokens, mention.first).start
    return texts(tokens, start, mention.first - start)


def is_built_on(tokens: list[Token], mention: Mention) -> bool:
    """As in `sum += x`, `best = max(best, x)` and `if (x > best)`."""
    statement = statement_at(tokens, mention.first)
    words = texts(tokens, statement.start, len(statement))
    name = re.escape(texts(tokens, mention.first, mention.last + 1 - mention.first))
    if is_updated(tokens, mention):
        return True
    if "||" in words or "&&" in words or "shfl" in callee(tokens, mention):
        return False
    before = words_before(tokens, mention)
    return callee(tokens, mention) == "if" or bool(re.search(rf"(^|\)){name}=(?!=)", before))


def is_target(tokens: list[Token], mention: Mention) -> bool:
    return tokens[mention.last + 1].text == "="


def first_uses(tokens: list[Token], mentions: list[Mention]) -> list[Mention]:
    """Those that come before anything has set their part. In `x = max(x, y)`, the second does."""
    targets = [mention for mention in mentions if is_target(tokens, mention)]

    def time_of(mention: Mention) -> int:
        return statement_at(tokens, mention.first).stop if mention in targets else mention.first

    ordered = sorted(mentions, key=time_of)
    first = (use for k, use in enumerate(ordered) if not any(map(use.overlaps, ordered[:k])))
    return [use for use in first if use not in targets]


def follows_if(tokens: list[Token], start: int, mention: Mention) -> bool:
    """From `start` on, an `if` has been decided before it."""
    branches = (i for i in range(start, mention.first) if tokens[i].text == "if")
    return any(tokens[i + 1].partner < mention.first for i in branches)


def steers_loop(tokens: list[Token], mention: Mention) -> bool:
    """It stands in a loop's condition, or gives a variable of that its start or its step. There is
    no choice beside it that might drop it."""
    bracket = bracket_around(tokens, mention.first)
    while tokens[bracket].text != "{" and tokens[bracket - 1].text not in ("for", "while"):
        bracket = bracket_around(tokens, bracket - 1)
    head = range(bracket + 1, tokens[bracket].partner)
    if tokens[bracket].text == "{" or CHOICE.search(texts(tokens, head.start, len(head))):
        return False
    outer = outermost(tokens, head.start, head.stop)
    semicolons = [i for i in outer if tokens[i].text == ";"]
    if len(semicolons) != 2:
        return tokens[bracket - 1].text == "while"
    condition = range(*semicolons)
    start = max(i for i in [bracket, *outer] if i < mention.first and tokens[i].text in "(,;")
    changed = {token.text for token in tokens[start : mention.first] if token.is_name}
    return mention.first in condition or any(tokens[i].text in changed for i in condition)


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
    if is_declaration(tokens, statement_at(tokens, mention.first)):
        return False
    return bool(STORE.search(words_before(tokens, mention)))


def is_fault(tokens: list[Token], read: Mention, setters: list[Mention]) -> bool:
    """In `best = max(best, x)`, the read comes first."""
    start = statement_at(tokens, read.first).start
    if not any(map(read.overlaps, setters)) and is_stored(tokens, read):
        return True
    earlier = (setter for setter in setters if setter.first < start)
    if any(map(read.overlaps, earlier)):
        return False
    return is_built_on(tokens, read) or steers_loop(tokens, read)
