"""Lets a simple loop of the host run from the plain copy, as the reference for a kernel often is.

Host code has hooks because it might use the device's memory. A loop that calls nothing, and reaches
memory only by subscripts on names that it does not change, cannot if those arrays are the host's
own. So it becomes a lambda, and include/host_loops.h tests the arrays before it begins.
"""

import re

from .outline import Function, Outline, declarators, end_of_statement
from .tokens import Token, outermost

NUMBER_TYPE = re.compile(r"int|unsigned|long|short|char|bool|float|double|size_t|u?int\d*(_t)?")
HARMLESS = re.compile(
    r"for|if|while|size|rand|drand48|printf|min|max|abs|isnan|isinf"
    r"|(fabs|fmin|fmax|fma|fmod|sqrt|rsqrt|exp2?|log2?|pow|sin|cos|tanh?|floor|ceil|round|erf)f?"
)
REFUSED = {"return", "goto", "do", "switch", "case", "default", "try", "throw", "static", "new"}
REFUSED |= {"delete", "asm", "__asm__", "co_await", "co_yield", "co_return", "->", "__func__"}
ON_THE_DEVICE = {"__device__", "__constant__", "__managed__"}


def ends_a_value(tokens: list[Token], i: int) -> bool:
    """Then a * after it multiplies. Brackets around one word may be a cast."""
    text = tokens[i].text
    if text == ")":
        opening = tokens[i].partner
        inside = tokens[opening + 1 : i]
        before = tokens[opening - 1].text
        if before in ("for", "if", "while"):
            return False
        is_call = tokens[opening - 1].is_name or tokens[opening - 4].text == "static_cast"
        return is_call or not all(t.is_name or t.text == "*" for t in inside)
    if tokens[i].is_name:
        return text != "else" and not NUMBER_TYPE.fullmatch(text)
    return text == "]" or text[:1].isdigit() or text[1:2].isdigit()


def is_harmless_call(tokens: list[Token], i: int) -> bool:
    """Or no call at all. `i` is an opening bracket."""
    before = tokens[i - 1]
    if before.is_name:
        return bool(HARMLESS.fullmatch(before.text) or NUMBER_TYPE.fullmatch(before.text))
    if before.text == ">":
        is_shift = tokens[i - 2].text == ">" and tokens[i - 3].text != ">"
        return is_shift or tokens[i - 4].text == "static_cast"
    return before.text not in ("]", "}")


def is_simple(tokens: list[Token], i: int) -> bool:
    token, before = tokens[i], tokens[i - 1]
    if token.text in REFUSED or "#pragma" in token.before:
        return False
    if token.text == "::":
        name = tokens[i + 1].text
        return before.text == "std" and bool(
            HARMLESS.fullmatch(name) or NUMBER_TYPE.fullmatch(name)
        )
    if token.text == "*":
        return ends_a_value(tokens, i - 1)
    if token.text == "(":
        return is_harmless_call(tokens, i)
    if token.text == "[" and before.text != "]":
        earlier = tokens[i - 2]
        is_declared = earlier.is_name and earlier.text != "else"
        return before.is_name and not is_declared and earlier.text not in (".", "::")
    return True


def arrays_of(tokens: list[Token], loop: range, device_names: set[str]) -> list[str]:
    """Nothing, if the loop is not simple."""
    if not all(is_simple(tokens, i) and tokens[i].text not in device_names for i in loop):
        return []
    for i in loop:
        header = outermost(tokens, i + 2, tokens[i + 1].partner) if tokens[i].text == "for" else []
        if header and not any(tokens[k].text == ";" for k in header):
            return []  # it goes over a range, which is no subscript
    arrays = {tokens[i].text for i in loop if tokens[i].is_name and tokens[i + 1].text == "["}
    for i in loop:
        is_asked_its_size = (tokens[i + 1].text, tokens[i + 2].text) == (".", "size")
        if tokens[i].text in arrays and tokens[i + 1].text != "[" and not is_asked_its_size:
            return []
    return sorted(arrays)


def is_for_the_host_alone(tokens: list[Token], function: Function, outline: Outline) -> bool:
    if any(other.on_device for other in outline.functions if other.name == function.name):
        return False
    has_device_lambda = any(tokens[i].text == "__device__" for i in function.body)
    return not has_device_lambda and not function.words & {"constexpr", "consteval"}


def wrap_host_loops(tokens: list[Token], outline: Outline) -> bool:
    """Returns whether there was one."""
    device_names = {
        tokens[name].text
        for declaration in outline.variables
        if any(tokens[i].text in ON_THE_DEVICE for i in declaration)
        for name in declarators(tokens, declaration)
    }
    done_to = 0
    for function in outline.functions:
        loops = [i for i in function.body if tokens[i].text == "for" and tokens[i + 1].text == "("]
        # A header's inline function must have the same lambdas in every file that includes it.
        if not loops or not tokens[function.body.start].file.endswith(".cu"):
            continue
        if not is_for_the_host_alone(tokens, function, outline):
            continue
        for start in loops:
            end = end_of_statement(tokens, start)
            arrays = arrays_of(tokens, range(start, end + 1), device_names)
            if start < done_to or not arrays:
                continue
            tests = "".join(f" && ::simulator::is_hosts_own({name})" for name in arrays)
            captures = "".join(f", {name} = ::simulator::elements_of({name})" for name in arrays)
            tokens[start].wrap(
                f"::simulator::run_loop(::simulator::with_hooks{tests},"
                f" [&{captures}]() __attribute__((always_inline)) {{ "
            )
            tokens[end].wrap(after=" });")
            done_to = end
    return done_to > 0
