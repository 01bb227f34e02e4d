"""Run one case through the reference AlphaFold 3 code, in float32, and save all that it computes.

This runs in the reference's own environment (see regenerate.py) and imports nothing of foldlens.
usage: run_reference.py FOLDER, which holds weights/, case.json, input.a3m and noise.npz
"""

import importlib.util
import json
import os
import pickle
import sys
from pathlib import Path

import numpy as np


def provide_chemistry(folder):
    """The reference package ships no component dictionary, so it gets Biotite's."""
    from biotite.structure.info import get_from_ccd

    names = "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL UNK"
    components = {
        name: {
            f"_{category}.{key}": column.as_array(str).tolist()
            for category in ("chem_comp", "chem_comp_atom", "chem_comp_bond")
            for key, column in get_from_ccd(category, name).items()
        }
        for name in names.split()
    }
    sets = dict.fromkeys(("glycans_linking", "glycans_other", "ions"), frozenset())
    data = Path(importlib.util.find_spec("alphafold3").origin).parent / "constants/converters"
    (data / "ccd.pickle").write_bytes(pickle.dumps(components))
    (data / "chemical_component_sets.pickle").write_bytes(pickle.dumps(sets))
    (folder / "components.cif").write_text("data_none\n_chem_comp.id none\n")
    os.environ["LIBCIFPP_DATA_DIR"] = str(folder)


def featurise(a3m):
    from alphafold3.common import folding_input
    from alphafold3.constants import chemical_components
    from alphafold3.data import featurisation
    from alphafold3.model.components import utils

    chain = folding_input.ProteinChain(
        id="A", sequence=a3m.split()[1], ptms=[], unpaired_msa=a3m, paired_msa="", templates=[]
    )
    job = folding_input.Input(name="case", chains=[chain], rng_seeds=[0])
    (batch,) = featurisation.featurise_input(job, chemical_components.Ccd(), buckets=None)
    return utils.remove_invalidly_typed_feats(batch)


def configure(settings):
    from alphafold3.model import model

    config = model.Model.Config()
    for path, value in settings.items():
        *parents, name = path.split(".")
        node = config
        for parent in parents:
            node = getattr(node, parent)
        assert hasattr(node, name), path
        setattr(node, name, value)
    return config


def run(folder, batch, config):
    import haiku as hk
    import jax
    from alphafold3.model import model, params
    from alphafold3.model.network import diffusion_head

    dense = batch["ref_mask"].astype(bool)
    seen = {}

    def record(name, value):
        jax.debug.callback(lambda v: seen.setdefault(name, []).append(np.array(v)), value)

    def observe(method, args, kwargs, context):
        result = method(*args, **kwargs)
        module = context.module.module_name.rpartition("/")[2]
        if context.method_name != "__call__":
            return result
        if module == "msa_stack":
            record("before", kwargs["activations"]["pair"])
            record("after", result["pair"])
        elif module == "trunk_pairformer":
            record("pair", result[0])
            record("single", result[1])
        elif module == "diffusion_head" and args:
            record("noisy", args[0])
            record("level", args[1])
            record("denoised", result)
        return result

    def forward(batch):
        with hk.intercept_methods(observe):
            return model.Model(config)(batch)

    def unpacked(values):
        table = np.zeros((*values.shape[:-2], *dense.shape, 3), np.float32)
        table[..., dense, :] = values
        return table

    noise = np.load(folder / "noise.npz")
    diffusion_head.TRAJ_INJECT = {
        "x0": unpacked(noise["start"]),
        "eps": unpacked(noise["added"]),
        "rot": noise["rotations"],
        "trans": noise["shifts"],
    }
    network, key = hk.transform(forward), jax.random.PRNGKey(0)
    weights = params.get_model_haiku_params(folder / "weights")
    weights.pop("__meta__", None)
    weights = jax.tree.map(lambda values: values.astype(np.float32), weights)
    ours, theirs = (
        {(scope, name, value.shape) for scope in tree for name, value in tree[scope].items()}
        for tree in (weights, jax.eval_shape(network.init, key, batch))
    )
    # DeepMind's files hold some matrices twice, and this code builds only the live `_1` copies.
    ours = {(scope, name, shape) for scope, name, shape in ours if f"{scope}_1" not in weights}
    theirs = {(scope, name, shape) for scope, name, shape in theirs if f"{scope}_1" not in weights}
    assert ours == theirs, f"the schemas differ in {sorted(ours ^ theirs)}"
    result = jax.device_get(jax.jit(network.apply)(weights, key, batch))
    jax.effects_barrier()

    blocks = config.evoformer.pairformer.num_layer
    found = {"target": result["target_feat"], "distogram": result["distogram"]["distogram"]}
    depth = config.evoformer.msa_stack.num_layer
    for index, (a, b) in enumerate(zip(seen["before"][::depth], seen["after"][depth - 1 :: depth])):
        found[f"pair/{index + 1}/A"], found[f"pair/{index + 1}/B"] = a, b
    for track in ("pair", "single"):
        for index, values in enumerate(seen[track]):
            found[f"{track}/{index // blocks + 1}/{index % blocks}"] = values
    for step, positions in enumerate(result["diffusion_samples"]["trajectory"]):
        found[f"sampler/{step}"] = positions[0][dense]
        found[f"denoiser/{step}"] = seen["denoised"][step][dense]
    found["confidence/lddt"] = result["predicted_lddt"][0][dense]
    found["confidence/resolved"] = result["predicted_experimentally_resolved"][0][dense]
    found["confidence/aligned_error"] = result["full_pae"][0]
    found["confidence/distance_error"] = result["full_pde"][0]
    found["given/noisy"] = np.stack(seen["noisy"])[:, dense]
    found["given/levels"] = np.stack(seen["level"])
    found["given/positions"] = result["diffusion_samples"]["atom_positions"][0][dense]
    return found


def features(batch):
    """The features under foldlens's names, with atoms packed."""
    dense, rows = batch["ref_mask"].astype(bool), batch["msa_mask"].any(axis=1)
    token, slot = np.nonzero(dense)
    packed = np.cumsum(dense.ravel()) - 1
    return {
        "given/conformers": batch["ref_pos"][dense],
        "features/tokens/kind": batch["aatype"],
        "features/tokens/residue": batch["residue_index"],
        "features/tokens/chain": batch["asym_id"],
        "features/tokens/entity": batch["entity_id"],
        "features/tokens/copy": batch["sym_id"],
        "features/tokens/conformer": batch["ref_space_uid"][:, 0],
        "features/tokens/beta_atom": packed[batch["token_atoms_to_pseudo_beta:gather_idxs"]],
        "features/tokens/profile": batch["profile"],
        "features/tokens/deletion_mean": batch["deletion_mean"],
        "features/atoms/token": token,
        "features/atoms/slot": slot,
        "features/atoms/element": batch["ref_element"][dense],
        "features/atoms/charge": batch["ref_charge"][dense],
        "features/atoms/name": batch["ref_atom_name_chars"][dense],
        "features/rows/kind": batch["msa"][rows],
        "features/rows/deletions": batch["deletion_matrix"][rows],
    }


def main():
    folder = Path(sys.argv[1])
    provide_chemistry(folder)
    batch = featurise((folder / "input.a3m").read_text())
    config = configure(json.loads((folder / "case.json").read_text()))
    np.savez(folder / "reference.npz", **features(batch), **run(folder, batch, config))


if __name__ == "__main__":
    main()
