"""Every wrong specimen draws one report, at its lines, and no right one draws any."""

import re

from .programs import SIMCC, SPECIMENS, Test, built, has_thrust, run, specimens_of

WAYS = [{"OMP_NUM_THREADS": "1"}, {}, {"SIM_ORDER": "scattered"}, {"SIM_PROFILE": "p.json"}]


class Specimens(Test):
    def each_run(self, name):
        source, program = SPECIMENS / f"{name}.cu", self.folder / name
        built(SIMCC, "-Xcompiler=-Wall,-Wextra,-Werror", source, "-o", program)
        specimens = specimens_of(source, program)
        self.assertTrue(specimens)
        for specimen in specimens:
            for way in WAYS:
                with self.subTest(specimen.name, **way):
                    done = run(program, specimen.name, folder=self.folder, **way)
                    (self.is_reported if specimen.words else self.is_clean)(specimen, done, way)
            if not specimen.words:
                with self.subTest(specimen.name, copy="plain, in its second run"):
                    done = run(program, specimen.name, "twice", SIM_CHECK="0")
                    self.assertEqual((done.returncode, done.stdout), (0, "right\n"), done.stderr)

    def is_clean(self, _, done, __):
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "right\n", ""))

    def is_reported(self, specimen, done, way):
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual(len(re.findall(r"^\S+:\d+: ", done.stderr, re.M)), 1, done.stderr)
        named = {int(line) for line in re.findall(rf"{specimen.source.name}:(\d+)", done.stderr)}
        self.assertEqual(sorted(named), specimen.marked_lines(), done.stderr)
        for line in named:
            self.assertIn(specimen.source.read_text().splitlines()[line - 1].strip(), done.stderr)
        if "SIM_ORDER" not in way:  # which changes the thread that is named
            self.assertIn(specimen.words, done.stderr)

    def test_wrong_memory(self):
        self.each_run("wrong_memory")

    def test_wrong_order(self):
        self.each_run("wrong_order")

    def test_wrong_calls(self):
        self.each_run("wrong_calls")

    def test_wrong_libraries(self):
        self.each_run("wrong_libraries")

    def test_right_calls(self):
        self.each_run("right_calls")

    def test_wrong_launches(self):
        self.each_run("wrong_launches")

    def test_right_launches(self):
        self.each_run("right_launches")

    def test_wrong_locals(self):
        self.each_run("wrong_locals")

    def test_wrong_sides(self):
        self.each_run("wrong_sides")

    def test_right_locals(self):
        self.each_run("right_locals")

    def test_right_sides(self):
        self.each_run("right_sides")

    def test_right_arithmetic(self):
        self.each_run("right_arithmetic")

    def test_wrong_threads(self):
        self.each_run("wrong_threads")

    def test_right_threads(self):
        self.each_run("right_threads")

    def test_right_order(self):
        self.each_run("right_order")

    def test_right_language(self):
        self.each_run("right_language")

    def test_right_styles(self):
        self.each_run("right_styles")

    def test_right_intrinsics(self):
        self.each_run("right_intrinsics")

    def test_thrust(self):
        if not has_thrust():
            self.skipTest("Thrust could not be fetched")
        self.each_run("right_thrust")
        self.each_run("wrong_thrust")
