"""The tokeniser, the rewriter and the command line, with no compiler."""

import random
import tempfile
import unittest
from pathlib import Path

from simcc.arguments import UsageError, read_command
from simcc.compiling import translate
from simcc.gxx import compiler
from simcc.tokens import SourceError, tokenise

PIECES = ["name", "1'000", "1e-3f", "<", ">", "::", "->", "==", ";", "'\"'", "'}'", '"<<<("', "é"]
PIECES += ['"\\"{"', 'R"x(a\n)")x"', "u8'a'", "$", "\\"]
SPACES = [" ", "\n", "\t", " \n\n ", "\n#pragma unroll (\n"]


def translated(code):
    return translate(read_command(["a.cu"]), f'# 1 "a.cu"\n{code}')[-1].partition("\n")[2]


class Tokens(unittest.TestCase):
    def test_no_text_is_lost_and_each_token_knows_its_line(self):
        chance = random.Random(1)
        for _ in range(300):
            text, expected = '# 1 "a.cu"\n', []
            for piece in chance.choices(PIECES, k=chance.randrange(20)):
                expected.append((piece, text.count("\n")))
                text += piece + chance.choice(SPACES)
            source = tokenise(text)
            self.assertEqual(source.text(), text)
            self.assertEqual([(t.text, t.line) for t in source.tokens[:-1]], expected)

    def test_libraries_are_not_split(self):
        source = tokenise('# 1 "a.cu"\na\n# 1 "/lib.h" 1 3\n( __device__ b\n# 7 "a.cu" 2\nc')
        self.assertEqual([(t.text, t.line) for t in source.tokens[:-1]], [("a", 1), ("c", 7)])
        self.assertEqual(source.headers, ["/lib.h"])
        self.assertNotIn("__device__", source.text())

    def test_a_stray_bracket_is_placed(self):
        for code in ["\n)", "\n(]", "\n{\n"]:
            self.assertRaisesRegex(SourceError, "^a.cu:2: ", translated, code)


class Rewriting(unittest.TestCase):
    def test_every_line_stays_where_it_is(self):
        text = """__device__ int table [ 4 ] ; template < int n > __global__ void __launch_bounds__
            ( 64 , 2 ) k ( int * p ) { __shared__ alignas ( 16 ) int a [ n ] , b ; if ( p ) return ;
            extern __shared__ float c [ ] ; } int main ( ) { ns :: k < ( 8 >> 1 ) > << < 1 , 2 >> >
            ( 0 ) ; all [ 1 ] <<< dim3 { 1 , 2 } , 3 >>> ( ) ; }"""
        words = text.split()
        chance = random.Random(2)
        for _ in range(100):
            code = "".join(
                w + chance.choice([" ", f"\n#pragma {i}\n"]) for i, w in enumerate(words)
            )
            before, after = code.split("\n"), translated(code).split("\n")
            for old, new in zip(before, after, strict=True):
                self.assertTrue(old == new or not old.startswith("#"))
            self.assertNotRegex("".join(after), "__shared__|__global__|__device__|<< ?<")

    def test_what_only_looks_like_a_launch_is_kept(self):
        for code in ['auto s = "k<<<1, 1>>>()";', "A<B<C<int>>>(1);", "int x = operator<<<T>(a);"]:
            self.assertEqual(translated(code), code)

    def test_a_broken_launch_is_placed(self):
        for launch in ["k<<<1, 1>>>;", "k<<<1, 1>>(x);", "<<<1, 1>>>();"]:
            with self.assertRaisesRegex(SourceError, "^a.cu:2: error: expected"):
                translated(f"void f() {{\n{launch} }}")


class CommandLine(unittest.TestCase):
    def test_each_spelling_of_an_option(self):
        for words in ["-I a", "-Ia", "-I=a", "--include-path a", "--include-path=a"]:
            self.assertEqual(read_command(words.split()).includes, [("-I", "a")])
        self.assertEqual(read_command(["-DN=a=b"]).preprocessing, ["-D", "N=a=b"])

    def test_a_makefiles_flags(self):
        flags = "-m64 -gencode arch=compute_75,code=sm_75 -rdc=true -Xptxas -v -lineinfo"
        command = read_command(f"{flags} a.cu -Xcompiler -Wall,-fopenmp -lcudart -lm b.o".split())
        self.assertEqual((command.files, command.cuda_arch), (["a.cu", "b.o"], 750))
        self.assertEqual((command.compiling, command.linking), (["-Wall", "-fopenmp"], ["-lm"]))

    def test_the_flags_of_cmake(self):
        command = read_command(["-Xcompiler", ',"-O3","-DA=1,2","-Wl,-z,now"', "-isystem=a"])
        self.assertEqual(command.compiling, ["-O3", "-DA=1,2", "-Wl,-z,now"])
        self.assertEqual(command.includes, [("-isystem", "a")])
        command = read_command(["-forward-unknown-to-host-compiler", "-mavx2"])
        self.assertEqual(command.compiling, ["-mavx2"])

    def test_the_architecture_is_the_one_that_the_card_would_run(self):
        for numbers, expected in [((75, 86, 120), 860), ((120, 100), 1000), ((), 900)]:
            words = [f"--generate-code=arch=compute_{n},code=[sm_{n}]" for n in numbers]
            self.assertEqual(read_command(["-arch=native", *words]).cuda_arch, expected)

    def test_the_host_compiler_is_always_some_gxx(self):
        self.assertEqual(compiler(read_command(["-ccbin", "/bin/g++-11"]))[0], "/bin/g++-11")
        for other in ["gcc", "clang++", "simcc", "/usr/bin"]:
            self.assertNotEqual(compiler(read_command(["-ccbin", other]))[0], other)

    def test_options_in_a_file(self):
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(b'-I"a b"\r\n-DN=1\r\n')
            command = read_command(["--options-file", file.name])
            self.assertEqual(command.includes, [("-I", "a b")])
            self.assertEqual(command.preprocessing, ["-D", "N=1"])
            Path(file.name).write_text('-I"a')
            self.assertRaisesRegex(UsageError, "quote", read_command, ["-optf", file.name])

    def test_bad_options_are_named(self):
        for word in ["-o", "--nonsense", "-ptx"]:
            self.assertRaisesRegex(UsageError, word, read_command, [word])
