"""What nvcc refuses and g++ would take. A name is judged only where it can mean one thing, so some
of these pass, and nothing that nvcc accepts should be refused."""

import re
from collections import Counter
from collections.abc import Iterator

from .outline import Function, Outline, declarators, statement_at
from .tokens import Source, Token, outermost

# fmt: off
HOST_ONLY = {
    "rand", "srand", "time", "exit", "abort", "puts", "putchar", "fprintf", "sprintf", "snprintf",
    "scanf", "fflush", "fopen", "strlen", "strcmp", "strcpy", "memcmp", "memmove", "calloc",
    "realloc", "qsort", "atoi", "cudaMemcpy", "cudaMemset", "cudaDeviceSynchronize",
}
HOST_ONLY_IN_STD = HOST_ONLY | {
    "cout", "cerr", "vector", "string", "map", "unordered_map", "set", "function", "to_string",
    "to_chars",
}
CONSTEXPR_IN_STD = {
    "max", "min", "clamp", "bit_width", "bit_ceil", "bit_floor", "has_single_bit", "popcount",
}
DEVICE_ONLY = {
    "__syncthreads", "__syncwarp", "__threadfence", "atomicAdd", "atomicSub", "atomicMin",
    "atomicMax", "atomicExch", "atomicCAS",
}
CONSTEXPR_SINCE_20 = {"sort", "swap", "copy", "fill", "accumulate", "max_element", "min_element"}
NUMBERS = {"int", "unsigned", "long", "short", "char", "bool", "float", "double", "size_t"}
NO_HOST_VARIABLE = {
    "__device__", "__constant__", "__managed__", "__shared__", "constexpr", "typedef", "using",
    "struct", "class", "union", "enum", "template", "namespace", "static_assert",
}
# fmt: on
BEFORE_A_CALL = {"return", "else", "do", "case", "throw", "new"}

MARK_IT = "Declare that __device__, or __host__ __device__"
PASS_IT = "Pass it as an argument, or declare it __device__ or __constant__"
NAME_IT = "Use a macro such as INT_MAX or FLT_MAX, or a constexpr variable outside the function"
SIZE_IT = "For a size that the launch chooses, use extern __shared__"

# Headers and, with / for ::, names.
LEFT_OUT = re.compile(
    r"(?:^|/)(cub/\w+|cuda/[\w/]+|cublas[LX]t\w*|cufft\w*|cusparse\w*|cusolver\w*|cudnn\w*|nccl"
    r"|nvrtc\w*|npp\w*|nvToolsExt|nvtx3/\w+|cuda_(?:fp8|pipeline|gl_interop)|cuComplex)"
    r"(?:\.c?u?h(?:pp)?)?$"
)


def left_out(name: str) -> str:
    return (
        f"the simulator does not have {name}. Code that needs a real GPU can stand under"
        " #ifndef LAB_SIMULATOR"
    )


def says_left_out(errors: str) -> bool:
    """Whether these words of simcc, or of its headers, blame the simulator and not the code."""
    return bool(re.search(r"\bthe simulator (does not have|has|needs)\b", errors))


def calls(tokens: list[Token], function: Function) -> Iterator[int]:
    """The names that are called, but for those that the function may have declared itself."""
    span = range(function.head.start, function.body.stop)
    own = {
        tokens[i].text
        for i in span
        if tokens[i + 1].text not in ("(", "<")
        or (i in function.body and tokens[i - 1].text == ">")
        or (
            i in function.body and tokens[i - 1].is_name and tokens[i - 1].text not in BEFORE_A_CALL
        )
    }
    for i in function.body:
        if tokens[i].is_name and tokens[i + 1].text == "(" and tokens[i].text not in own:
            yield i


def in_constant_expression(tokens: list[Token], i: int) -> bool:
    """Or in one that is never worked out."""
    before = {tokens[k].text for k in range(statement_at(tokens, i).start, i)}
    return bool(before & {"constexpr", "static_assert", "__shared__", "decltype", "sizeof"})


def is_used(tokens: list[Token], i: int) -> bool:
    """Whether this name surely stands in an expression, and not where it could be declared."""
    before, earlier = tokens[i - 1].text, tokens[i - 2].text
    if before in ("*", "&", ">"):
        return earlier in ("]", "=", "x", "y", "z") or earlier[:1].isdigit()
    if before == "[":
        return earlier == "]" or (earlier.isidentifier() and earlier not in ("auto", "return"))
    return before in (*"=(+-/%<?;", "==", "<=", ">=", "!=", "return")


def first_mentions(tokens: list[Token], function: Function) -> Iterator[int]:
    seen = set()
    for i in range(function.head.start, function.body.stop):
        if tokens[i].text not in seen and tokens[i - 1].text not in (".", "->"):
            seen.add(tokens[i].text)
            if i in function.body and tokens[i - 1].text != "::":
                yield i


class Judge:
    def __init__(self, source: Source, outline: Outline, relaxed_constexpr: bool) -> None:
        self.source, self.outline, self.relaxed = source, outline, relaxed_constexpr
        self.tokens = tokens = source.tokens
        self.by_name: dict[str, list[Function]] = {}
        self.mentions = Counter(token.text for token in tokens)
        self.outside_functions = self.mentions.copy()
        for function in outline.functions:
            self.by_name.setdefault(function.name, []).append(function)
            self.outside_functions.subtract(
                tokens[i].text for i in (*function.head, *function.body)
            )
        self.host_variables = set(self.find_host_variables())

    def find_host_variables(self) -> Iterator[str]:
        """A constant may be used by a kernel, unless it is an array."""
        tokens = self.tokens
        for declaration in set(self.outline.variables) - set(self.outline.members):
            words = {tokens[i].text for i in outermost(tokens, declaration.start, declaration.stop)}
            for i in [] if words & NO_HOST_VARIABLE else declarators(tokens, declaration):
                name = tokens[i].text
                is_constant = "const" in words and tokens[i + 1].text != "["
                if words & NUMBERS and self.outside_functions[name] == 1 and not is_constant:
                    yield name

    def meanings(self, i: int) -> list[Function]:
        """The user's functions of this name, if it can mean nothing else."""
        name = self.tokens[i].text
        if name in self.outline.other_names or self.tokens[i - 1].text == "::":
            return []
        return self.by_name.get(name, [])

    def is_in_library(self, name: str, of_cpp_too: bool = True) -> bool:
        code = [self.source.c_library, self.source.cpp_library * of_cpp_too]
        return any(re.search(rf"{re.escape(name)}(?<!\w{re.escape(name)})\s*\(", c) for c in code)

    def is_surely_compiled(self, function: Function) -> bool:
        """nvcc does not look into what nothing calls, or into what `if constexpr` leaves out."""
        if any(
            self.tokens[i].text == "if" and self.tokens[i + 1].text == "constexpr"
            for i in function.body
        ):
            return False
        is_called = self.mentions[function.name] > len(self.by_name[function.name])
        return is_called or (function.is_kernel and "template" not in function.words)

    def device_calls(self, function: Function) -> Iterator[tuple[int, str]]:
        tokens = self.tokens
        for i in calls(tokens, function):
            name, functions = tokens[i].text, self.meanings(i)
            is_member = tokens[i - 1].text in (".", "->", "::")
            if functions and not any(f.on_device or "constexpr" in f.words for f in functions):
                if not self.is_in_library(name, is_member):
                    yield i, f"calls the host function {name}. {MARK_IT}"
            elif name in HOST_ONLY and not is_member and not self.outside_functions[name]:
                is_folded = name == "strlen" and tokens[i + 2].text.startswith('"')
                if name not in self.by_name and not is_folded:
                    yield i, f"calls {name}, which only the host has"

    def device_names(self, function: Function) -> Iterator[tuple[int, str]]:
        tokens = self.tokens
        for i in first_mentions(tokens, function):
            if tokens[i].text in self.host_variables and is_used(tokens, i):
                yield i, f"uses the host's variable {tokens[i].text}. {PASS_IT}"
        for i in function.body:
            name = tokens[i].text
            if name in ("throw", "try"):
                yield i, f"uses {name}, and device code has no exceptions"
            elif tokens[i - 4].text == "cuda" and tokens[i - 2].text == "std":
                continue  # libcu++ is for both sides
            elif name == "numeric_limits" and not self.relaxed:
                close = next((k for k in range(i, function.body.stop) if tokens[k].text == ">"), i)
                if tokens[close + 1].text == "::" and tokens[close + 3].text == "(":
                    yield i, f"calls std::numeric_limits, which only the host has. {NAME_IT}"
            elif tokens[i - 2].text == "std" and tokens[i - 1].text == "::":
                is_constexpr = name in CONSTEXPR_IN_STD or name in CONSTEXPR_SINCE_20
                if name in HOST_ONLY_IN_STD or (is_constexpr and not self.relaxed):
                    cure = f". Use CUDA's {name}, with no std::" if name in ("max", "min") else ""
                    yield i, f"uses std::{name}, which only the host has{cure}"

    def device_sizes(self, function: Function) -> Iterator[str]:
        """g++ lets an array take its size from a parameter."""
        tokens = self.tokens
        opening = next(i for i in function.head if tokens[i].text == function.name) + 1
        inside = range(opening, tokens[opening].partner) if tokens[opening].text == "(" else []
        parameters = {
            tokens[i].text
            for i in inside
            if tokens[i - 1].text in NUMBERS and tokens[i].text not in NUMBERS
        }
        for i in function.body:
            if tokens[i - 2].text in NUMBERS and tokens[i - 1].is_name and tokens[i].text == "[":
                size = [token.text for token in tokens[i + 1 : tokens[i].partner]]
                is_fixed = any(
                    tokens[k - 1].text in NUMBERS and tokens[k].text in size
                    for k in range(function.body.start, i)
                )
                if size and size[0] in parameters | {"blockDim"} and not is_fixed:
                    yield tokens[i].error(
                        f"the size of {tokens[i - 1].text} must be a constant. {SIZE_IT}"
                    )

    def device_code(self, function: Function) -> Iterator[str]:
        tokens = self.tokens
        where = f"the {'kernel' if function.is_kernel else 'device function'} {function.name}"
        if self.is_surely_compiled(function):
            for i, deed in (*self.device_calls(function), *self.device_names(function)):
                if not in_constant_expression(tokens, i):
                    yield tokens[i].error(f"{where} {deed}")
            yield from self.device_sizes(function)
        for i in function.body:
            if tokens[i].text in ("asm", "__asm__") and '""' not in (
                t.text for t in tokens[i : i + 4]
            ):
                yield tokens[i].error(left_out("inline PTX (asm)"))
            elif tokens[i].text == "<" and [t.text for t in tokens[i + 1 : i + 3]] == ["<", "<"]:
                yield tokens[i].error(left_out("dynamic parallelism (a launch from a kernel)"))
            elif tokens[i].text == "__shared__":
                declaration = statement_at(tokens, i)
                if any(tokens[k].text == "=" for k in outermost(tokens, i, declaration.stop)):
                    yield tokens[i].error("a __shared__ variable cannot have an initial value")

    def host_code(self, function: Function) -> Iterator[str]:
        tokens = self.tokens
        if any(tokens[i].text == "__device__" for i in function.body):
            return  # it holds a device lambda
        where = f"the host function {function.name}"
        for i in calls(tokens, function):
            name, functions = tokens[i].text, self.meanings(i)
            if tokens[i - 1].text in (".", "->") or in_constant_expression(tokens, i):
                continue
            on_device = functions and all(not f.on_host and not f.is_kernel for f in functions)
            if (on_device and not self.is_in_library(name)) or (
                name in DEVICE_ONLY and name not in self.by_name
            ):
                yield tokens[i].error(f"{where} calls the device function {name}")
        for i in first_mentions(tokens, function):
            name = tokens[i].text
            if (
                name in ("threadIdx", "blockIdx")
                and tokens[i + 1].text == "."
                and self.outside_functions[name] == 0
            ):
                yield tokens[i].error(f"{where} uses {name}. Is __global__ or __device__ missing?")
                return

    def launches(self, function: Function) -> Iterator[str]:
        tokens = self.tokens
        for i in calls(tokens, function):
            name, functions = tokens[i].text, self.meanings(i)
            is_kernel = functions and all(f.is_kernel for f in functions)
            if is_kernel and tokens[i - 1].text not in (".", "->") and not self.is_in_library(name):
                yield tokens[i].error(f"the kernel {name} is called without <<<blocks, threads>>>")
        for i in function.body:
            if tokens[i].is_name and [t.text for t in tokens[i + 1 : i + 4]] == ["<"] * 3:
                functions = self.meanings(i)
                is_variable = any(
                    tokens[k].text == tokens[i].text for k in range(function.head.start, i)
                )
                if functions and not any(f.is_kernel for f in functions) and not is_variable:
                    yield tokens[i].error(f"{tokens[i].text} is launched, but it is not __global__")

    def all(self) -> Iterator[str]:
        for function in self.outline.functions:
            if function.is_kernel and function.words & NUMBERS:
                first = self.tokens[function.head.start]
                yield first.error(f"the kernel {function.name} must return void")
            yield from self.launches(function)
            # A definition outside its class takes its side from the declaration inside.
            declared = [f for f in self.by_name[function.name] if not f.body or f is function]
            is_generic = function.words & {"template", "constexpr"}
            if not any(f.on_host for f in declared if f.on_device or f is function):
                yield from self.device_code(function)
            elif not any(f.on_device for f in declared) and not is_generic:
                yield from self.host_code(function)


def refusals(source: Source, outline: Outline, relaxed_constexpr: bool) -> list[str]:
    return list(Judge(source, outline, relaxed_constexpr).all())
