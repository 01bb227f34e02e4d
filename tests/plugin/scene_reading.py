"""What is really in PyMOL's scene."""

import numpy as np


def alphas(cmd, name, state, expression="(x, y, z)"):
    found = []
    cmd.iterate_state(
        state, f"{name} and name CA", f"found.append({expression})", space={"found": found}
    )
    return np.array(found)


def colours(cmd, name, state):
    return [f"#{index & 0xFFFFFF:06x}" for index in alphas(cmd, name, state, "color")]


def marked(cmd, name, state):
    return [int(number) for number in alphas(cmd, f"rep spheres and {name}", state, "resv")]


def labels(cmd, name, state=1):
    found = []
    cmd.iterate_state(state, name, "found.append(label)", space={"found": found})
    return "\n".join(found)
