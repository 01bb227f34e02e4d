"""Compare every value with the reference code, and store a sample of its results for the tests.

usage: python -m tests.parity.regenerate REFERENCE_PYTHON [CASE ...]

REFERENCE_PYTHON is a Python 3.12 with tests/parity/reference-requirements.txt installed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from foldlens.inputs.chemistry import Topology
from foldlens.models.records import write_records
from tests.parity import cases


def reference_settings(sizes):
    """Our sizes, as dotted paths into the reference's configuration."""

    def pair_stack(path, stack):
        return {
            f"{path}.num_layer": stack.blocks,
            f"{path}.pair_attention.num_head": stack.heads,
            f"{path}.pair_transition.num_intermediate_factor": stack.expansion,
        }

    def single_track(path, track):
        return {
            f"{path}.single_attention.num_head": track.heads,
            f"{path}.single_transition.num_intermediate_factor": track.expansion,
        }

    def atom_stack(path, stack):
        return {
            f"{path}.per_token_channels": stack.token_width,
            f"{path}.per_atom_channels": stack.width,
            f"{path}.per_atom_pair_channels": stack.pair_width,
            f"{path}.atom_transformer.num_blocks": stack.blocks,
            f"{path}.atom_transformer.attention.num_head": stack.heads,
            f"{path}.atom_transformer.attention.key_dim": stack.width,
            f"{path}.atom_transformer.attention.value_dim": stack.width,
        }

    return {
        "global_config.bfloat16": "none",
        "global_config.flash_attention_implementation": "xla",
        "num_recycles": cases.PASSES - 1,
        "return_embeddings": True,
        "return_distogram": True,
        "heads.diffusion.eval.steps": cases.STEPS,
        "heads.diffusion.eval.num_samples": 1,
        "heads.diffusion.eval.return_trajectory": True,
        "evoformer.pair_channel": sizes.pair.width,
        "evoformer.seq_channel": sizes.single.width,
        "evoformer.msa_channel": sizes.msa.width,
        "evoformer.template.num_channels": sizes.template.width,
        "evoformer.msa_stack.msa_attention.num_head": sizes.msa.heads,
        "evoformer.msa_stack.outer_product_mean.num_outer_channel": sizes.msa.outer_width,
        "evoformer.msa_stack.msa_transition.num_intermediate_factor": sizes.msa.expansion,
        "heads.diffusion.conditioning.pair_channel": sizes.diffusion.pair_width,
        "heads.diffusion.conditioning.seq_channel": sizes.diffusion.single_width,
        "heads.diffusion.transformer.num_blocks": sizes.diffusion.blocks,
        "heads.diffusion.transformer.attention.num_head": sizes.diffusion.heads,
        **pair_stack("evoformer.pairformer", sizes.pair),
        **pair_stack("evoformer.msa_stack", sizes.msa_pair),
        **pair_stack("evoformer.template.template_stack", sizes.template),
        **pair_stack("heads.confidence.pairformer", sizes.confidence_pair),
        **single_track("evoformer.pairformer", sizes.single),
        **single_track("heads.confidence.pairformer", sizes.confidence_single),
        **atom_stack("evoformer.per_atom_conditioning", sizes.input_atoms),
        **atom_stack("heads.diffusion", sizes.diffusion_atoms),
    }


def run_reference(python, case):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "weights").mkdir()
        write_records(folder / "weights/case.bin.zst", case.records())
        settings = reference_settings(case.sizes or case.network().sizes)
        (folder / "case.json").write_text(json.dumps(settings))
        (folder / "input.a3m").write_text(case.a3m)
        np.savez(
            folder / "noise.npz", **cases.noise(len(Topology.of(case.alignment().query).token))
        )
        subprocess.run([python, Path(__file__).with_name("run_reference.py"), folder], check=True)
        return dict(np.load(folder / "reference.npz"))


def main():
    python, *names = sys.argv[1:]
    failed = False
    for name in names or cases.CASES:
        theirs = run_reference(python, cases.CASES[name])
        ours = cases.compute(cases.CASES[name], theirs)
        worst = {}
        for key, values in theirs.items():
            if (part := key.partition("/")[0]) != "given":
                worst[part] = np.maximum(worst.get(part, 0), cases.error(ours[key], values))
        print(name, *(f"{part} {error:.0e}" for part, error in worst.items()), sep="; ")
        failed |= not all(error <= cases.LIMIT for error in worst.values())
        stored = {key: cases.thinned(key, values) for key, values in theirs.items()}
        np.savez_compressed(cases.STORED / f"{name}.npz", **stored)
    sys.exit(failed)


if __name__ == "__main__":
    main()
