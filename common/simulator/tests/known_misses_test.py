"""The comparisons fail on a miss that is not listed."""

import unittest
from pathlib import Path

from . import compare, mutants


class KnownMisses(unittest.TestCase):
    def test_a_count_may_differ_only_where_a_reason_is_given(self):
        ours = dict.fromkeys(compare.COUNTS, 8)
        loads, stores = ours | {"global_load_sectors": 9}, ours | {"global_store_sectors": 9}
        self.assertEqual(compare.unexplained_counts("copy", ours, ours), [])
        self.assertEqual(compare.unexplained_counts("sines", ours, loads), [])
        self.assertTrue(compare.unexplained_counts("copy", ours, loads))
        self.assertTrue(compare.unexplained_counts("sines", ours, stores))

    def test_an_estimate_may_be_far_off_only_where_a_reason_is_given(self):
        self.assertFalse(compare.is_estimate_missed("max gpu-shared, n = 9", 1.9, 1))
        self.assertFalse(compare.is_estimate_missed("structs", 3, 1))
        self.assertTrue(compare.is_estimate_missed("max gpu-shared, n = 9", 1, 2.1))

    def test_every_kind_of_mutant_must_be_named(self):
        for kind in {kind for kind, *_ in mutants.MUTATIONS}:
            mutant = mutants.Mutant(kind, "common/template", Path("common/template/main.cu"), 1, "")
            self.assertTrue(mutants.is_as_expected(mutant, "named"))
            self.assertFalse(mutants.is_as_expected(mutant, "wrong"))
            self.assertFalse(mutants.is_as_expected(mutant, "unnoticed"))
