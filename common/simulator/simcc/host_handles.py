"""Fills the host's streams and descriptions that are declared with no value.

Zero is a right value for each of them, and the stack often holds that. So a program that never
creates its stream, or never clears a description, would pass by luck."""

from .declarations import locals_of
from .outline import Function
from .tokens import Token

RIGHT_WHEN_ZERO = {"cudaStream_t", "cudaTextureDesc", "cudaMemcpy3DParms"}


def fill_host_handles(tokens: list[Token], function: Function) -> None:
    for local in locals_of(tokens, function.body):
        type_name = tokens[local.start + (tokens[local.start].text == "struct")].text
        if local.has_value or type_name not in RIGHT_WHEN_ZERO:
            continue
        mentions = local.mentions(tokens)
        if mentions and mentions[0].first > local.semicolon:
            name = tokens[local.name].text
            fill = f"__builtin_memset((void*)&{name}, ::simulator::high_filling, sizeof {name});"
            tokens[local.semicolon].wrap(after=f" {fill}")
