"""Turns CUDA's syntax into C++ that calls include/launch.h. Every line stays where it is."""

from .extern_arrays import name_extern_elements
from .kernels import DESCRIPTION, name_of_size
from .loops import mark_loops
from .outline import Function, Outline, declarators, parameters_of, statement_at
from .tokens import SourceError, Token, is_at, outermost, spelled

KINDS = {"__managed__": "managed", "__constant__": "constant", "__device__": "device"}
NOT_CALLED = {"if", "for", "while", "switch", "else", "do", "return", "constexpr"}
QUALIFIERS = {"const", "volatile", "struct", "class", "union", "enum", "typename", "register"}
END_A_TYPE = {"const", "volatile", "__restrict__", "__restrict", "int", "long", "short", "char"}
END_A_TYPE |= {"double", "unsigned", "signed", "__int128"}


def start_of_kernel(tokens: list[Token], end: int) -> int:
    """Walks back over an expression such as ns::k<1 << 8>, table[i] or (*q)."""
    i = end - 1
    while True:
        if tokens[i].text == ">":
            i = start_of_template_arguments(tokens, i) - 1
        elif tokens[i].text in ("]", ")"):
            i = tokens[i].partner - 1
            applied = tokens[i].is_name and tokens[i].text not in NOT_CALLED
            if not applied and tokens[i].text not in ("]", ">"):
                return i + 1
        elif not tokens[i].is_name:
            raise SourceError(tokens[end].error("expected a kernel before <<<"))
        else:
            i -= 1 + (tokens[i - 1].text == "template")
            if tokens[i].text not in ("::", ".", "->"):
                return i + 1
            if tokens[i - 1].text in NOT_CALLED or not (
                tokens[i - 1].is_name or tokens[i - 1].text in ">]"
            ):
                return i
            i -= 1


def start_of_template_arguments(tokens: list[Token], close: int) -> int:
    depth, i = 0, close
    while i > 0 and tokens[i].text != ";":
        if is_at(tokens, i - 1, "<<"):
            i -= 1
        elif tokens[i].text in "<>":
            depth += 1 if tokens[i].text == ">" else -1
            if depth == 0:
                return i
        i = (tokens[i].partner if tokens[i].text in ")]}" else i) - 1
    raise SourceError(tokens[close].error("expected a kernel before <<<"))


def rewrite_launch(tokens: list[Token], at: int) -> None:
    """add<<<b, t>>>(x) becomes launch(probe, call, Shape(b, t))(x).

    Through the two lambdas, g++ still deduces template arguments and chooses among overloads.
    """
    end = statement_at(tokens, at).stop
    close = next((i for i in outermost(tokens, at + 3, end) if is_at(tokens, i, ">>>(")), None)
    if close is None:
        raise SourceError(tokens[at].error("expected >>> and the kernel's arguments"))
    start = start_of_kernel(tokens, at)
    is_name = tokens[at - 1].text not in ("]", ")") and not any(
        t.text in (".", "->") for t in tokens[start:at]
    )
    for token in tokens[at : at + 3] + tokens[close : close + 3]:
        token.output = ""
    tokens[at].output = ", ::simulator::Shape("
    tokens[close].output = "))"
    for i in outermost(tokens, close + 4, tokens[close + 3].partner):
        if tokens[i].text == "__null" and tokens[i - 1].text in "(," and tokens[i + 1].text in ",)":
            tokens[i].output = "::simulator::Null()"
    tokens[start].wrap("::simulator::launch(")
    if is_name:
        kernel = spelled(tokens, start, at)
        probe = f"[&](auto of_) -> decltype(of_({kernel})) {{ return of_({kernel}); }}"
        call = '[&](auto&... all_) __attribute__((no_sanitize("thread", "undefined"))) { '
        tokens[start].output = f"::simulator::launch({probe}, {call}{tokens[start].text}"
        tokens[at].wrap("(all_...); }")


def hook(call: str) -> str:
    """A call that the plain copy leaves out."""
    return f"::simulator::with_hooks ? ::simulator::{call} : void()"


def may_spin(tokens: list[Token], outline: Outline) -> bool:
    """Whether the file has a volatile, and device code with a loop that counts nothing."""

    def is_open_loop(i: int) -> bool:
        if tokens[i].text == "for":
            return tokens[tokens[i + 1].partner - 1].text == ";"
        if tokens[i].text == "while":
            return tokens[i + 2].text not in ("0", "false")  # which is how a macro ends
        return tokens[i].text == "goto"

    on_device = (i for function in outline.functions if function.on_device for i in function.body)
    return any(t.text == "volatile" for t in tokens) and any(map(is_open_loop, on_device))


def type_of(tokens: list[Token], parameter: list[int]) -> str:
    """By its name if it has one, since in the body a name may hide a type, as in `node* node`."""
    *before, last = (tokens[i].text for i in parameter)
    is_name = last.isidentifier() and last not in END_A_TYPE
    if is_name and set(before) - QUALIFIERS and before[-1] != "::":
        return f"decltype({last})..." if before[-1] == "." else f"decltype({last})"
    return spelled(tokens, parameter[0], max(parameter[-1], tokens[parameter[-1]].partner) + 1)


def rewrite_kernel(
    tokens: list[Token], kernel: Function, bounds: dict[str, str], spins: bool
) -> None:
    """A kernel announces itself, and each of its threads says how it leaves."""
    for i in kernel.head:
        if tokens[i].text == "__launch_bounds__":
            close = tokens[i + 1].partner
            bounds[kernel.name] = ", " + spelled(tokens, i + 2, close)
    if not kernel.body:
        return
    first = tokens[kernel.body.start]
    types = ", ".join(type_of(tokens, parameter) for parameter in parameters_of(tokens, kernel))
    facts = f'"{kernel.name}", ::simulator::Signature<void({types})>(), {str(spins).lower()}'
    facts += bounds.pop(kernel.name, "")
    description = f"static constexpr ::simulator::Kernel {DESCRIPTION}({facts})"
    first.wrap(after=f" {{ {description}; {hook(f'enter_kernel({DESCRIPTION})')}; }}")
    tokens[kernel.body.stop].wrap(f" {hook('reach_end()')}; ")
    for i in kernel.body:
        if tokens[i].text == "return" and tokens[i + 1].text == ";":
            place = f"__builtin_FILE(), {first.line}, {tokens[i].line}"
            tokens[i].wrap(after=" " + hook(f"return_early({place})"))


def rewrite_shared(tokens: list[Token], at: int, seen: set[tuple[int, str]], scope: int) -> None:
    """`__shared__ int a[8];` becomes `typedef int a_type_[8];` and a reference to the memory."""
    declaration = statement_at(tokens, at)
    outer = outermost(tokens, declaration.start, declaration.stop)
    words = {tokens[i].text for i in outer}
    names = declarators(tokens, declaration)
    if tokens[names[0]].text in ("union", "struct"):
        raise SourceError(tokens[at].error("the simulator needs a name for a __shared__ union"))
    for i in outer:
        if tokens[i].text in ("extern", "static", "__shared__"):
            tokens[i].output = ""
        if tokens[i].text in ("alignas", "__attribute__"):  # every variable starts at a new bank 0
            for token in tokens[i : tokens[i + 1].partner + 1]:
                token.output = ""
    tokens[declaration.start].wrap("typedef ")
    for i in names:
        name = tokens[i].text
        kind = tokens[i].output = f"{name}_type_"
        memory = (
            "dynamic_shared()" if "extern" in words else f'static_shared("{name}", sizeof({kind}))'
        )
        if (scope, name) not in seen or "extern" not in words:
            reference = (
                f"static thread_local auto& {name} = *static_cast<{kind}*>(::simulator::{memory});"
            )
            tokens[declaration.stop].wrap(after=f" [[maybe_unused]] {reference}")
        if "extern" not in words:
            size = f"static const unsigned long {name_of_size(name)} = sizeof({kind});"
            tokens[declaration.stop].wrap(after=f" [[gnu::used]] {size}")
        seen.add((scope, name))


def declare_variables(tokens: list[Token], declaration: range, kind: str, storage: str) -> None:
    """Tells the runtime where the device's variables are, which are plain globals to g++."""
    for i in declarators(tokens, declaration):
        name = tokens[i].text
        call = (
            f'::simulator::declare(&{name}, sizeof {name}, "{name}", ::simulator::Variable::{kind})'
        )
        tokens[declaration.stop].wrap(
            after=f" [[maybe_unused]] {storage} bool {name}_declared_ = {call};"
        )


def rewrite_variables(tokens: list[Token], outline: Outline) -> None:
    for declaration in outline.variables:
        words = [tokens[i].text for i in outermost(tokens, declaration.start, declaration.stop)]
        words = words[: words.index("=")] if "=" in words else words
        kind = next((KINDS[word] for word in KINDS if word in words), "")
        if kind and not {"extern", "template", "__shared__"} & set(words):
            declare_variables(tokens, declaration, kind, "static")
    for function in outline.functions:
        for i in function.body:
            if tokens[i].text != "static":
                continue
            declaration = statement_at(tokens, i)
            words = [tokens[k].text for k in declaration]
            kind = next((KINDS[word] for word in KINDS if word in words), "")
            fixed = {"constexpr", "__shared__"} & set(words)
            if (kind or not function.on_host) and not fixed:
                declare_variables(tokens, declaration, kind or "device", "")


def rewrite(tokens: list[Token], outline: Outline) -> None:
    scopes = [-1]
    seen: set[tuple[int, str]] = set()
    for i, token in enumerate(tokens):
        if token.text in ("__host__", *KINDS) or (
            token.text == "__noinline__" and tokens[i - 1].text not in "(,"
        ):
            token.output = ""
        elif token.text == "__global__":
            token.output = "__attribute__((noipa))"  # no access may move into the unchecked launch
        elif token.text in ("__launch_bounds__", "__maxnreg__"):
            for part in tokens[i : tokens[i + 1].partner + 1]:
                part.output = ""
    for i, token in enumerate(tokens):
        if token.text == "{":
            scopes.append(i)
        elif token.text == "}":
            scopes.pop()
        elif token.text == "__shared__":
            rewrite_shared(tokens, i, seen, scopes[-1])
        elif token.text == "<" and is_at(tokens, i, "<<<") and tokens[i - 1].text != "operator":
            rewrite_launch(tokens, i)
    name_extern_elements(tokens, outline)
    mark_loops(tokens, outline)
    bounds: dict[str, str] = {}
    spins = may_spin(tokens, outline)
    for function in outline.functions:
        if function.is_kernel:
            rewrite_kernel(tokens, function, bounds, spins)
    rewrite_variables(tokens, outline)
