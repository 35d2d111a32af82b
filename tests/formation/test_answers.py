"""`throng solve` against known answers and against a dense solver."""

import itertools
import json
import os
import random
import unittest
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
from dense import Dense, RandomFormation  # noqa: E402
from scenarios import FormationTest, scenario_of  # noqa: E402

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())
SEEDS = int(os.environ.get("SEEDS", "30"))


def small_formations(first_seed, count, most_agents=30, **options):
    specs = (RandomFormation(random.Random(seed), **options).spec for seed in itertools.count(first_seed))
    return itertools.islice((spec for spec in specs if Dense(spec).n <= most_agents), count)


def team(name, agents, **more):
    return {"name": name, "shape": "ring", "agents": agents, "radius": 1} | more


def pin(node, kind, target, **more):
    return {"node": node, "kind": kind, "target": target} | more


def flat(teams, pins, targets, links=()):
    return {"dimension": 2, "root": {"name": "root", "children": teams, "links": links}, "pins": pins,
            "targets": targets}


class Answers(FormationTest):
    def assert_answer(self, answer, expected, tolerance=1e-9):
        for key, expected_key in ("positions", "positions"), ("scales", "w"), ("energy", "energy"):
            np.testing.assert_allclose(answer[key], expected[expected_key], rtol=0, atol=tolerance, err_msg=key)

    def assert_agrees_with_dense(self, spec):
        dense = Dense(spec)
        for mode in "rigid", "elastic":
            with self.subTest(mode=mode, spec=spec):
                expected = dense.solve(mode == "rigid")
                tolerance = max(1e-9, 1e-13 / expected["weakest"] ** 2)
                self.assert_answer(self.solve(scenario_of(spec, solve=mode)), expected, tolerance)

    def test_known_cases(self):
        for case, mode in itertools.product(CASES, ("rigid", "elastic")):
            with self.subTest(case=case["name"], mode=mode):
                answer = self.solve(scenario_of(case["input"], solve=mode) | {"measures": ["formation.gap"]})
                self.assert_answer(answer, case["expected"][mode])
                self.assertAlmostEqual(answer["measures"]["formation.gap"], case["expected"]["gap"], delta=1e-9)
                self.assertEqual("under-determined" in answer["warnings"], case["expected"][mode]["nullity"] > 0)

    def test_diffusion_converges_to_the_elastic_answer(self):
        for case, delay in itertools.product(CASES, (0, 3)):
            with self.subTest(case=case["name"], delay=delay):
                answer = self.solve(scenario_of(case["input"], solve="diffusion", delay=delay))
                self.assert_answer(answer, case["expected"]["elastic"])

    def test_random_formations(self):
        for spec in small_formations(0, SEEDS):
            self.assert_agrees_with_dense(spec)

    def test_random_formations_with_weights_offsets_and_rotation(self):
        for spec in small_formations(10 ** 6, SEEDS, extended=True):
            self.assert_agrees_with_dense(spec)

    def test_large_cliques_and_centroids(self):
        teams = [team("a", 55), team("b", 20, shape="clique"), team("c", 50, shape="star")]
        pins = [pin("a", "centroid", "p"), pin("a", "project", "q", member=7), pin("b", "translation", "q", member=2)]
        links = [[{"node": "b", "kind": "centroid"}, {"node": "c", "kind": "centroid"}]]
        self.assert_agrees_with_dense(flat(teams, pins, {"p": [1, 2], "q": [-3, 1]}, links))

    def test_teams_with_several_links_on_their_centroids(self):
        teams = [team("a", 5), team("b", 8, shape="clique"), team("c", 4, shape="star"), team("d", 1)]
        links = [[{"node": a, "kind": "centroid", "offset": [1, 2]}, {"node": b, "kind": "centroid"}]
                 for a, b in itertools.combinations("abcd", 2)]
        pins = [pin("a", "translation", "p", member=5), pin("b", "project", "q", member=8)]
        for count, rotate in itertools.product((0, 1, 2), (False, True)):
            self.assert_agrees_with_dense(flat(teams, pins[:count], {"p": [1, 2], "q": [-3, 1]},
                                               links) | {"rotate": rotate})

    def test_bounded_scales_are_the_best_of_all_ways_to_rest_on_the_bounds(self):
        dice = random.Random(5)
        for _ in range(12):
            names = "abc"
            targets = {f"t{i}": [dice.uniform(-5, 5), dice.uniform(-5, 5)] for i in range(6)}
            pins = [pin(names[i // 2], "project", f"t{i}", member=dice.randint(1, 3)) for i in range(6)]
            links = [[{"node": name, "kind": "project", "member": dice.randint(1, 3)} for name in pair]
                     for pair in itertools.combinations(names, 2)]
            spec = flat([team(name, 3) for name in names], pins, targets, links)
            dense = Dense(spec)
            answers = [dense.solve(True, {3 * i: bound for i, bound in enumerate(bounds) if bound})
                       for bounds in itertools.product((None, 0.8, 1.3), repeat=3)]
            best = min((answer for answer in answers if all(abs(answer["w"] - 1.05) < 0.25 + 1e-9)),
                       key=lambda answer: answer["energy"])
            self.assert_answer(self.solve(scenario_of(spec, min_scale=0.8, max_scale=1.3)), best)

    def test_locked_scales(self):
        for case, mode in itertools.product(CASES[:7], ("rigid", "elastic", "diffusion")):
            with self.subTest(case=case["name"], mode=mode):
                dense = Dense(case["input"])
                expected = dense.solve(mode == "rigid", dict.fromkeys(range(dense.n), 1))
                self.assert_answer(self.solve(scenario_of(case["input"], solve=mode, lock_scale=True)), expected)

    def test_a_weak_pin_is_not_taken_for_none(self):
        pins = [pin("a", "centroid", "p", weight=1e-11)]
        links = [[{"node": "a", "kind": "centroid"}, {"node": "b", "kind": "centroid"}]]
        answer = self.solve(scenario_of(flat([team("a", 4), team("b", 4)], pins, {"p": [3, 4]}, links)))
        np.testing.assert_allclose(answer["positions"][4], [4, 4], atol=1e-9)
        self.assertEqual(answer["warnings"], "")

    def test_units_do_not_decide_the_rank(self):
        for radius, kind in itertools.product((1e-6, 1e6), ("project", "translation")):
            with self.subTest(radius=radius, kind=kind):
                answer = self.solve(scenario_of(flat([team("a", 5, radius=radius)], [pin("a", kind, "p", member=2)],
                                                     {"p": [radius, 0]})))
                np.testing.assert_allclose(answer["scales"], 1, atol=1e-9)
                self.assertEqual("under-determined" in answer["warnings"], kind == "translation")

    def test_long_chains_keep_their_digits(self):
        count = 3000
        teams = [team(f"a{i}", 2) for i in range(count)]
        links = [[{"node": f"a{i}", "kind": "project", "member": 1},
                  {"node": f"a{i + 1}", "kind": "project", "member": 2}]
                 for i in range(count - 1)]
        pins, targets = [pin("a0", "centroid", "p")], {"p": [0, 1]}
        soft = flat(teams, pins, targets, links)
        for spec in soft, flat([soft["root"] | {"name": "chain"}], pins, targets):
            answer = self.solve(scenario_of(spec))
            np.testing.assert_allclose(answer["positions"][-2], [2 * count - 1, 1], atol=1e-6)
            self.assertEqual(answer["warnings"], "")

    def test_a_huge_elastic_team_is_centred_on_its_pin(self):
        for shape in "ring", "clique":
            answer = self.solve(scenario_of(flat([team("a", 20000, shape=shape)], [pin("a", "centroid", "p")],
                                                 {"p": [3, 4]}), solve="elastic"))
            np.testing.assert_allclose(answer["positions"][0], [4, 4], atol=1e-8)
            self.assertEqual(answer["warnings"], "")


if __name__ == "__main__":
    unittest.main()
