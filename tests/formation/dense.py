"""A plain dense solver to check the sparse one against, and random formations to do it with.

It takes formations as cases.json writes them, works on every agent's own (position, scale), and uses SVDs where
the real solver uses structure.
"""

import itertools

import numpy as np


def team_edges(shape, n):
    path = [(i, i + 1) for i in range(n - 1)]
    return {"path": path, "ring": path + [(n - 1, 0)] * (n > 2), "star": [(0, i) for i in range(1, n)],
            "clique": list(itertools.combinations(range(n), 2))}[shape]


def offsets(team, d):
    if "points" in team:
        return np.array(team["points"], float) - np.mean(team["points"], 0)
    angles = 2 * np.pi * np.arange(team["agents"]) / team["agents"]
    return team["radius"] * np.c_[np.cos(angles), np.sin(angles), 0 * angles][:, :d]


def kernel(matrix):
    _, values, vt = np.linalg.svd(np.vstack([matrix, np.zeros(matrix.shape[1])]))
    return vt[int((values > 1e-9).sum()):].T


class Dense:
    def __init__(self, spec):
        self.d = d = spec["dimension"]
        self.rotate = spec.get("rotate", False)
        self.D = 2 * d if self.rotate else d + 1
        heading = spec.get("heading", 0)
        self.prior = [np.cos(heading), np.sin(heading), 1][:d] if self.rotate else [1]
        self.stiffness = spec.get("scale_stiffness", 1)
        self.nodes, self.agents, self.rest = {}, {}, []
        self.number(spec["root"])
        self.n = len(self.rest)
        self.hard, self.rows, self.wanted = [], [], []
        for name, node in self.nodes.items():
            for a, b in node.get("links", []):
                u, v = self.end(a), self.end(b)
                rows = min(len(u), len(v))
                self.add(u[:rows] - v[:rows], np.zeros(rows), a.get("weight", 1), node is not spec["root"])
            if "children" not in node:
                ids = self.agents[name]
                for i, j in team_edges(node["shape"], len(ids)):
                    self.add(self.center(ids[i]) - self.center(ids[j]), np.zeros(self.D), node.get("stiffness", 1),
                             True)
        for pin in spec["pins"]:
            u = self.end(pin)
            self.add(u, np.append(spec["targets"][pin["target"]], self.prior)[:len(u)], pin.get("weight", 1), False)
        self.A, self.b = np.reshape(self.rows, (-1, self.n * self.D)), np.array(self.wanted)

    def number(self, node):
        self.nodes[node["name"]], start = node, len(self.rest)
        for child in node.get("children", []):
            self.number(child)
        if "children" not in node:
            self.rest.extend(offsets(node, self.d))
        self.agents[node["name"]] = range(start, len(self.rest))

    def add(self, rows, wanted, weight, hard):
        roots = np.sqrt(weight * np.where(np.arange(len(rows)) < self.d, 1, self.stiffness))
        self.rows.extend(rows * roots[:, None])
        self.wanted.extend(wanted * roots)
        self.hard.extend(rows if hard else [])

    def stalk(self, agent):
        return np.eye(self.D, self.n * self.D, agent * self.D)

    def shift(self, by):
        """The map from a stalk to the one that lies `by` further on, at the stalk's own scale."""
        matrix = np.eye(self.D)
        if self.rotate:
            matrix[:2, self.d:self.d + 2] = [[by[0], -by[1]], [by[1], by[0]]]
            matrix[2:self.d, -1] = by[2:]
        else:
            matrix[:-1, -1] = by
        return matrix

    def center(self, agent):
        return self.shift(-self.rest[agent]) @ self.stalk(agent)

    def members(self, name):
        node = self.nodes[name]
        if "children" in node:
            return [np.mean(self.members(child["name"]), 0) for child in node["children"]]
        return [self.stalk(agent) for agent in self.agents[name]]

    def end(self, end):
        node, shift = self.nodes[end["node"]], self.shift(end.get("offset", [0] * self.d))
        if end["kind"] == "centroid":
            return shift @ np.mean(self.members(end["node"]), 0)
        if end["kind"] == "raw":
            return np.array(end["matrix"]) @ np.vstack([member[:self.d + 1] for member in self.members(end["node"])])
        k = end["member"] - 1
        agent = self.agents[node["children"][k]["name"]][0] if "children" in node else self.agents[end["node"]][k]
        value = shift @ (self.center(agent) if end["kind"] == "observer" else self.stalk(agent))
        return value[:self.d] if end["kind"] == "translation" else value

    def solve(self, rigid, held=None):
        """`held` maps agents to the scales that they must have."""
        size = self.n * self.D
        pick, is_scale = np.eye(size), np.arange(size) % self.D >= self.d
        home = np.c_[self.rest, np.tile(self.prior, (self.n, 1))].ravel()
        levels = [(self.A, self.b), (pick[is_scale], home[is_scale]), (pick[~is_scale], home[~is_scale])]
        if held:
            levels.insert(0, (pick[[agent * self.D + self.d for agent in held]], np.array(list(held.values()))))
        basis = kernel(np.reshape(self.hard, (-1, size))) if rigid else pick
        x, weakest = np.zeros(size), 1
        for matrix, wanted in levels:
            if basis.shape[1] and len(matrix):
                u, values, vt = np.linalg.svd(matrix @ basis, full_matrices=False)
                rank = int((values > 1e-9).sum())
                x = x + basis @ vt[:rank].T @ (u[:, :rank].T @ (wanted - matrix @ x) / values[:rank])
                basis = basis @ kernel(matrix @ basis)
                weakest = min([weakest, *values[:rank]])
        stalks = x.reshape(self.n, self.D)
        scales = np.hypot(*stalks[:, self.d:self.d + 2].T) if self.rotate else stalks[:, self.d]
        return {"positions": stalks[:, :self.d], "w": scales, "energy": np.sum((self.A @ x - self.b) ** 2),
                "weakest": weakest}


class RandomFormation:
    """Few pins and many kinds of end, so that about half of these are under-determined or collapsed."""

    def __init__(self, dice, extended=False, largest=8):
        self.dice, self.extended, self.largest = dice, extended, largest
        self.d = dice.choice([2, 3])
        self.parts = []
        root = self.system("root", 0)
        pinned = [dice.choice(self.parts) for _ in range(dice.randint(0, len(self.parts) + 2))]
        self.spec = {"dimension": self.d, "root": root, "targets": {f"t{i}": self.point(5) for i in range(4)},
                     "pins": [self.end(part) | self.weight() | {"target": f"t{dice.randrange(4)}"} for part in pinned]}
        if extended:
            self.spec |= {"scale_stiffness": dice.choice([0, 0.1, 1, 4]), "rotate": dice.random() < 0.5}
        if self.spec.get("rotate"):
            self.spec["heading"] = dice.choice([0, 2.0])

    def point(self, reach):
        return [round(self.dice.uniform(-reach, reach), self.dice.choice([0, 2])) for _ in range(self.d)]

    def weight(self):
        return {"weight": self.dice.choice([0.25, 1, 9])} if self.extended else {}

    def part(self, name, depth):
        dice = self.dice
        if depth < 3 and dice.random() < 0.3:
            part = self.system(name, depth)
        else:
            part, count = {"name": name,
                           "shape": dice.choice(["ring", "path", "star", "clique"])}, dice.randint(1, self.largest)
            if dice.random() < 0.25:
                part["points"] = [self.point(2) for _ in range(count)]
            else:
                part |= {"agents": count, "radius": dice.choice([0, 0.5, 1, 1, 1.7])}
            if self.extended:
                part["stiffness"] = dice.choice([0.5, 1, 3])
        self.parts.append(part)
        return part

    def system(self, name, depth):
        children = [self.part(f"{name}_{i}", depth + 1) for i in range(self.dice.randint(1, 3))]
        pairs = [self.dice.sample(children, 2) for _ in range(self.dice.randint(0, 2 * len(children) - 2))]
        return {"name": name, "children": children,
                "links": [[self.end(a) | self.weight(), self.end(b)] for a, b in pairs]}

    def end(self, part):
        dice, stalk = self.dice, self.d + 1
        members = part.get("agents") or len(part.get("points") or part["children"])
        kind = dice.choice(["project", "centroid", "translation"] * 3 + ["raw"] + ["observer"] * self.extended)
        end = {"node": part["name"], "kind": kind}
        if kind == "raw":
            end["matrix"] = [[dice.choice([0, 0, 0, 1, -1, 0.5]) for _ in range(members * stalk)] for _ in range(stalk)]
        elif kind != "centroid":
            end["member"] = dice.randint(1, members)
        if kind != "raw" and self.extended and dice.random() < 0.3:
            end["offset"] = self.point(2)
        return end
