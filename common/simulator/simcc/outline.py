"""Finds the functions and variables of a file, and on which side each lives. It knows brackets and
a few keywords, and no types: enough for that, and far short of a parser of C++."""

from dataclasses import dataclass, field

from .tokens import Token, is_at, outermost

# What is followed by a bracket without being a function's name.
NOT_NAMES = {"__attribute__", "__launch_bounds__", "alignas", "decltype", "noexcept", "requires"}
NOT_NAMES |= {"sizeof", "static_assert", "__declspec", "asm", "__asm__", "__maxnreg__"}

# A declaration in a class is passed over if it has one of these.
NOT_MEMBERS = {"static", "using", "typedef", "friend", "struct", "class", "union", "enum"}
NOT_MEMBERS |= {"static_assert", "operator", "("}


@dataclass
class Function:
    name: str
    head: range  # up to its body or its semicolon
    words: set[str]  # of its head, outside brackets
    body: range  # from its { to its }, or empty

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.words

    @property
    def on_device(self) -> bool:
        return self.is_kernel or "__device__" in self.words

    @property
    def on_host(self) -> bool:
        return "__host__" in self.words or not self.on_device


@dataclass
class Class:
    name: str
    methods: list[Function]
    without_value: list[str] = field(default_factory=list)  # members that are declared with none
    in_default_values: set[str] = field(default_factory=set)  # the words of the others' values
    members_and_bases: set[str] = field(default_factory=set)


@dataclass
class Outline:
    functions: list[Function] = field(default_factory=list)
    classes: list[Class] = field(default_factory=list)  # but no unions
    variables: list[range] = field(default_factory=list)  # declarations, without their semicolon
    members: list[range] = field(default_factory=list)  # those of them that are in a class
    other_names: set[str] = field(default_factory=set)  # of types, members and variables
    bit_fields: set[str] = field(default_factory=set)  # to which no reference can be bound

    def class_named(self, name: str) -> Class | None:
        """None too if there are several."""
        found = [kind for kind in self.classes if kind.name == name]
        return found[0] if len(found) == 1 else None


@dataclass
class DeviceCode:
    """The body of a function, or of a lambda within the host's code, that the device may run."""

    body: range
    on_host: bool  # too
    is_constexpr: bool


def without_templates(tokens: list[Token], indices: list[int]) -> list[int]:
    """Leaves out <...>, up to an initialiser, where < may mean less than."""
    kept: list[int] = []
    depth = 0
    for i in indices:
        text = tokens[i].text
        if text == "<" and not any(tokens[k].text in ("=", "operator") for k in kept):
            depth += 1
        elif text == ">" and depth > 0:
            depth -= 1
        elif depth == 0:
            kept.append(i)
    return kept


def function_name(tokens: list[Token], head: list[int]) -> str:
    """Nothing, if this declares something else."""
    for before, i in zip(head, head[1:], strict=False):
        name, inside = tokens[before].text, tokens[i + 1].text
        if name == "operator":
            return name
        if tokens[i].text == "=":
            break
        if tokens[i].text == "(" and name not in NOT_NAMES:
            return "" if inside in ("*", "&", "-") or inside[0].isdigit() else name
    return ""


def declarators(tokens: list[Token], declaration: range) -> list[int]:
    """The name of each variable in `int a[8] = {1}, *b, (*f)(int)`, or -1 if it has none."""
    names: list[int] = []
    last, settled = -1, False
    for i in without_templates(tokens, outermost(tokens, declaration.start, declaration.stop)):
        text = tokens[i].text
        if text == ",":
            names.append(last)
            settled = False
        elif text in ("=", "[") and tokens[i + 1].text != "[":
            settled = True
        elif not settled and text == "(" and tokens[i + 1].text == "*":
            inside = outermost(tokens, i + 1, tokens[i].partner)
            last = max((k for k in inside if tokens[k].is_name), default=-1)
            settled = True
        elif not settled and tokens[i].is_name and text not in NOT_NAMES:
            last = i
    return [*names, last]


def is_initialiser(tokens: list[Token], head: list[int], brace: int) -> bool:
    """As in `Point() : x{0} {}`."""
    after_colon = any(tokens[i].text == ":" for i in head)
    return after_colon and (tokens[brace - 1].is_name or tokens[brace - 1].text == ">")


def read_members(tokens: list[Token], declaration: range, kind: Class) -> None:
    head = outermost(tokens, declaration.start, declaration.stop)
    names = [i for i in declarators(tokens, declaration) if tokens[i].is_name]
    value = next((i for i in head if tokens[i].text in ("=", "{")), declaration.stop)
    in_values = (i for i in range(value, declaration.stop) if i not in names)
    kind.in_default_values |= {tokens[i].text for i in in_values}
    if any(tokens[i].text in NOT_MEMBERS for i in head):
        return
    for name in names:
        kind.members_and_bases.add(tokens[name].text)
        after = (tokens[i].text for i in head if i > name and tokens[i].text != "[")
        if next(after, ",") == ",":
            kind.without_value.append(tokens[name].text)


def read_class(tokens: list[Token], head: list[int], brace: int, outline: Outline) -> None:
    variables_before, functions_before = len(outline.variables), len(outline.functions)
    read_scope(tokens, brace + 1, tokens[brace].partner, outline)
    members = outline.variables[variables_before:]
    outline.members += members
    words = [tokens[i].text for i in head]
    if "union" in words or "enum" in words:
        return
    own = set(outermost(tokens, brace + 1, tokens[brace].partner))  # and not an inner class's
    name = words[words.index(":") - 1 if ":" in words else -1]
    methods = [each for each in outline.functions[functions_before:] if each.head.start in own]
    kind = Class(name, methods, members_and_bases=set(words) - {name})
    for declaration in members:
        if declaration.start in own:
            read_members(tokens, declaration, kind)
    outline.classes.append(kind)


def read_scope(tokens: list[Token], start: int, end: int, outline: Outline) -> None:
    for i in outermost(tokens, start, end):
        if tokens[i].text not in ("{", ";"):
            continue
        head = without_templates(tokens, outermost(tokens, start, i))
        while head[1:] and tokens[head[0]].text in ("public", "private", "protected"):
            head = head[2:]
        words = {tokens[k].text for k in head}
        name = "" if words & {"typedef", "using"} else function_name(tokens, head)
        after = max(i, tokens[i].partner) + 1
        if name and (tokens[i].text == ";" or not is_initialiser(tokens, head, i)):
            body = range(i, after - 1) if tokens[i].text == "{" else range(0)
            outline.functions.append(Function(name, range(start, i), words, body))
        elif tokens[i].text == ";":
            outline.variables.append(range(start, i))
            outline.other_names |= words
        elif "namespace" in words or tokens[i - 1].text in ('"C"', '"C++"'):
            read_scope(tokens, i + 1, after - 1, outline)
        else:
            if words & {"struct", "class", "union"} and not name and "=" not in words:
                read_class(tokens, head, i, outline)
            continue  # the declaration goes on to its semicolon
        start = after


def bit_fields_in(tokens: list[Token]) -> set[str]:
    """As in `unsigned low : 4, high : WIDTH;`."""
    return {
        name.text
        for before, name, colon, end in zip(
            tokens, tokens[1:], tokens[2:], tokens[4:], strict=False
        )
        if colon.text == ":" and end.text in (";", ",") and (before.is_name or before.text == ",")
    }


def qualifier_of(tokens: list[Token], function: Function) -> str:
    """The `Sum` of `void Sum<T>::add(T x)`."""
    head = without_templates(tokens, outermost(tokens, function.head.start, function.head.stop))
    words = [tokens[i].text for i in head]
    for k, word in enumerate(words):
        if words[k + 1 : k + 4] == ["::", function.name, "("]:
            return word
    return ""


def adopt_methods(tokens: list[Token], outline: Outline) -> None:
    """One that is defined outside its class takes the place of a declaration within."""
    for function in outline.functions:
        kind = outline.class_named(qualifier_of(tokens, function))
        if kind is None or not function.body:
            continue
        for k, method in enumerate(kind.methods):
            if method.name == function.name and not method.body:
                kind.methods[k] = function
                break


def outline_of(tokens: list[Token]) -> Outline:
    outline = Outline(bit_fields=bit_fields_in(tokens))
    read_scope(tokens, 0, len(tokens), outline)
    adopt_methods(tokens, outline)
    return outline


def device_lambdas(tokens: list[Token], function: Function) -> list[DeviceCode]:
    found = []
    for i in function.body:
        if tokens[i].text != "__device__":
            continue
        after = outermost(tokens, i, function.body.stop)
        if brace := next((k for k in after if tokens[k].text == "{"), 0):
            on_host = "__host__" in (tokens[i - 1].text, tokens[i + 1].text)
            found.append(DeviceCode(range(brace, tokens[brace].partner), on_host, False))
    return found


def device_code(tokens: list[Token], outline: Outline) -> list[DeviceCode]:
    found = []
    for function in outline.functions:
        if not function.on_device:
            found += device_lambdas(tokens, function)
        elif function.body:
            is_constexpr = bool(function.words & {"constexpr", "consteval"})
            found.append(DeviceCode(function.body, function.on_host, is_constexpr))
    return found


def is_plain_host_code(tokens: list[Token], function: Function) -> bool:
    """Neither the device nor the compiler runs any of it."""
    if function.on_device or function.words & {"constexpr", "consteval"}:
        return False
    return not any(tokens[i].text == "__device__" for i in function.body)


def statement_at(tokens: list[Token], i: int) -> range:
    """The declaration or simple statement around token i, without its semicolon."""
    start = end = i
    while start > 0 and tokens[start - 1].text not in (";", "{", "}", ":"):
        start -= 1
    while end + 1 < len(tokens) and tokens[end].text not in (";", "}"):
        end = max(end, tokens[end].partner) + 1
    return range(start, end)


def end_of_statement(tokens: list[Token], i: int) -> int:
    """Its last token."""
    if tokens[i].text == "{":
        return tokens[i].partner
    if tokens[i].text in ("for", "while", "if") and tokens[i + 1].text == "(":
        end = end_of_statement(tokens, tokens[i + 1].partner + 1)
        if tokens[i].text == "if" and tokens[end + 1].text == "else":
            return end_of_statement(tokens, end + 2)
        return end
    while tokens[i].text not in (";", "}", ""):
        i = max(i, tokens[i].partner) + 1
    return i


def end_of_body(tokens: list[Token], i: int) -> int:
    """Its last token or, for the statements that end_of_statement does not know, a later one."""
    end = end_of_statement(tokens, i)
    while tokens[end + 1].text == "else":
        end = end_of_statement(tokens, end + 2)
    return end


def parameters_of(tokens: list[Token], function: Function) -> list[list[int]]:
    """The outermost tokens of each, without its default."""
    head = outermost(tokens, function.head.start, function.head.stop)
    name = next(i for i in head if tokens[i].text == function.name and tokens[i + 1].text in "(<")
    opener = next(
        i
        for i in head
        if i > name and tokens[i].text == "(" and tokens[i - 1].text not in NOT_NAMES
    )
    parameters: list[list[int]] = [[]]
    depth, in_default = 0, False
    for i in outermost(tokens, opener + 1, tokens[opener].partner):
        text = tokens[i].text
        if text == "<" and tokens[i - 1].is_name and not is_at(tokens, i, "<<"):
            depth += 1
        elif text == ">" and depth > 0:
            depth -= 1
        if text == "," and depth == 0:
            parameters.append([])
            in_default = False
        elif text == "=":
            in_default = True
        elif not in_default:
            parameters[-1].append(i)
    return [parameter for parameter in parameters if parameter]
