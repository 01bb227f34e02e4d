"""Inputs that several tests use."""

from pathlib import Path

import numpy as np

import foldlens
from foldlens.inputs.a3m import read_alignment
from foldlens.randomness import random_rotations
from foldlens.spec.upload import Upload

PACKAGE = Path(foldlens.__file__).parent
MINI = PACKAGE / "models/mini/mini.bin.zst"
CHEY = PACKAGE / "demo/chey.a3m"


def chey(rows, columns=None, start=0):
    lines = CHEY.read_text().splitlines()[: 2 * rows]
    return "".join(
        f"{name}\n{row[start:][:columns]}\n" for name, row in zip(lines[::2], lines[1::2])
    )


def parsed(text):
    return read_alignment(Upload("input.a3m", text if isinstance(text, bytes) else text.encode()))


def random_walk(length, seed=0):
    steps = np.random.default_rng(seed).standard_normal((length, 3))
    return np.cumsum(3.8 * steps / np.linalg.norm(steps, axis=1, keepdims=True), axis=0)


def helix(length):
    turn = np.radians(100) * np.arange(length)
    return np.column_stack([2.3 * np.cos(turn), 2.3 * np.sin(turn), 1.5 * np.arange(length)])


def moved(points, seed=1):
    random = np.random.default_rng(seed)
    return points @ random_rotations(random, 1)[0] + 30 * random.standard_normal(3)
