"""The simulator prints what a card printed, for every probe of ../conformance."""

import math
import re

from .declared import declared_functions
from .known_misses import ANSWERS, NO_PROBE
from .programs import CONFORMANCE, SIMCC, Test, built, run


def is_near(ours, cards, error):
    try:
        a, b = float(ours), float(cards)
    except ValueError:
        return False
    return a != 0 and b != 0 and math.isclose(a, b, rel_tol=error)


def differences(ours, cards):
    """The places in a line that differ by more than its label allows, and both words."""
    allowed = re.search(r" within (\S+):", cards)
    error = float(allowed[1]) if allowed else 0
    if len(ours.split()) != len(cards.split()):
        return [(0, ours, cards)]
    label = len(cards.rpartition(": ")[0].split())
    pairs = enumerate(zip(ours.split(), cards.split(), strict=True), -label)
    return [(i, a, b) for i, (a, b) in pairs if a != b and not (error and is_near(a, b, error))]


class Conformance(Test):
    def agrees(self, name):
        built(SIMCC, CONFORMANCE / f"{name}.cu", "-w", "-no-plain-copy", folder=self.folder)
        done = run(self.folder / "a.out")
        recorded = (CONFORMANCE / "recorded" / f"{name}.txt").read_text().splitlines()
        cards = [
            line for line in recorded if not line.startswith(" ** On entry")
        ]  # ours is a report
        self.assertNotIn("ended early", done.stdout + "".join(cards))
        self.assertEqual(len(done.stdout.splitlines()), len(cards), done.stderr)
        unexplained = []
        for ours, card in zip(done.stdout.splitlines(), cards, strict=True):
            found = differences(ours, card)
            is_known = any(card.startswith(known.probes) for known in ANSWERS)
            if bool(found) != is_known:
                label = card.rpartition(": ")[0]
                unexplained.append(f"{label}: {found or 'agrees, and is listed as a miss'}")
        self.assertFalse(unexplained, "(place, ours, the card's)\n" + "\n".join(unexplained))

    def test_every_function_has_a_recorded_probe(self):
        records = "".join(path.read_text() for path in CONFORMANCE.glob("recorded/*.txt"))
        functions = declared_functions()
        self.assertLess({"__vadd4", "__powf", "cudaMalloc", "shfl", "cublasDger"}, functions)
        self.assertEqual(functions - set(re.findall(r"\w+", records)), set(NO_PROBE))

    def test_lines_are_compared_as_their_labels_say(self):
        self.assertEqual(differences("f within 1e-3: 1 nan", "f within 1e-3: 1.0005 nan"), [])
        self.assertEqual(differences("f within 1e-3: 1", "f within 1e-3: 1.1"), [(0, "1", "1.1")])
        self.assertEqual(differences("f within 1e-3: 0", "f within 1e-3: -0"), [(0, "0", "-0")])
        self.assertEqual(differences("f: 2 1", "f: 2 1.0005"), [(1, "1", "1.0005")])


for source in CONFORMANCE.glob("*.cu"):
    setattr(Conformance, f"test_{source.stem}", lambda self, name=source.stem: self.agrees(name))
