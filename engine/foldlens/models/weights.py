"""From a weight file to a network whose sizes are the file's own."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor

from foldlens.models import layout
from foldlens.models.records import read_records
from foldlens.network.model import Network
from foldlens.network.sizes import (
    AtomStack,
    DiffusionStack,
    MsaTrack,
    PairStack,
    SingleTrack,
    Sizes,
)
from foldlens.spec.errors import FoldlensError

Schema = Mapping[str, tuple[int, ...]]

_INTELLIFOLD_PAIR_WIDTH = 512


def load_network(path: Path) -> Network:
    """The network in `path`, on the CPU in float32."""
    records = {k: v for k, v in read_records(path).items() if not k.startswith("__meta__")}
    found = {name: tuple(values.shape) for name, values in records.items()}
    try:
        sizes = _read_sizes(found)
    except KeyError as missing:
        raise _mismatch(path, f"it lacks {missing.args[0]}") from None
    except ValueError:
        raise _mismatch(path, "its arrays have the wrong number of axes") from None
    if sizes.pair.width == _INTELLIFOLD_PAIR_WIDTH:
        raise FoldlensError(
            f"{path} has the sizes of IntelliFold-v2, which shares AlphaFold 3's format but not "
            "all of its computation and is not supported; use AlphaFold 3's weights or mini."
        )
    if fault := _first_difference(found, schema(sizes)):
        raise _mismatch(path, fault)
    if not all(values.sum().isfinite() for values in records.values()):
        raise FoldlensError(f"{path} holds values that are not finite; fetch the file again.")
    return network_from(records, sizes)


def network_from(records: Mapping[str, Tensor], sizes: Sizes) -> Network:
    with torch.device("meta"):  # skips a random initialisation that would only be overwritten
        network = Network(sizes)
    empty = {name: torch.empty(value.shape) for name, value in network.state_dict().items()}
    network.load_state_dict(empty, assign=True)
    network.requires_grad_(False)
    for slot in layout.slots(network):
        if not slot.view.is_meta:
            slot.view.copy_(records[slot.record][slot.index].reshape(slot.view.shape))
    return network


def schema(sizes: Sizes) -> Schema:
    """The name and shape of every record that a network of these sizes is stored as."""
    with torch.device("meta"):
        return {slot.record: slot.shape for slot in layout.slots(Network(sizes))}


def _mismatch(path: Path, fault: str) -> FoldlensError:
    return FoldlensError(
        f"{path} is cut off or does not match AlphaFold 3's layout ({fault}); "
        "use a complete weight file in DeepMind's format."
    )


def _first_difference(found: Schema, expected: Schema) -> str | None:
    for name, shape in expected.items():
        if name not in found:
            return f"it lacks {name}"
        if found[name] != shape:
            return f"{name} has shape {found[name]}, not {shape}"
    return next((f"{name} does not belong" for name in found if name not in expected), None)


def _read_sizes(found: Schema) -> Sizes:
    def shape(scope: str) -> tuple[int, ...]:
        return found[f"{scope}:weights"]

    def expansion(scope: str) -> int:
        _, hidden, width = shape(f"{scope}/transition2")
        return hidden // width

    def pair_stack(prefix: str) -> PairStack:
        blocks, heads, head_width, width = shape(f"{prefix}pair_attention1/q_projection")
        return PairStack(blocks, width, heads, head_width, expansion(f"{prefix}pair_transition"))

    def single_track(prefix: str) -> SingleTrack:
        _, width, heads, _ = shape(f"{prefix}single_attention_q_projection")
        return SingleTrack(width, heads, expansion(f"{prefix}single_transition"))

    def atom_stack(prefix: str) -> AtomStack:
        width, token_width = shape(f"{prefix}project_atom_features_for_aggr")
        pair_width, blocks, heads = shape(
            f"{prefix}atom_transformer_encoder/pair_logits_projection"
        )
        return AtomStack(token_width, blocks, width, pair_width, heads)

    _, msa_width, msa_heads, _ = shape(f"{layout.MSA_BLOCKS}msa_attention1/v_projection")
    _, _, outer_width = shape(f"{layout.MSA_BLOCKS}outer_product_mean/left_projection")
    groups, pair_width, group_size, heads = shape(f"{layout.TOKEN_GROUPS}pair_logits_projection")
    _, single_width = shape(f"{layout.DIFFUSION}single_cond_initial_projection")
    msa_expansion = expansion(f"{layout.MSA_BLOCKS}msa_transition")
    return Sizes(
        input_atoms=atom_stack(layout.INPUT_ATOMS),
        template=pair_stack(layout.TEMPLATE_BLOCKS),
        msa=MsaTrack(msa_width, msa_heads, outer_width, msa_expansion),
        msa_pair=pair_stack(layout.MSA_BLOCKS),
        pair=pair_stack(layout.TRUNK_BLOCKS),
        single=single_track(layout.TRUNK_BLOCKS),
        diffusion_atoms=atom_stack(layout.DIFFUSION_ATOMS),
        diffusion=DiffusionStack(groups * group_size, heads, pair_width, single_width),
        confidence_pair=pair_stack(layout.CONFIDENCE_BLOCKS),
        confidence_single=single_track(layout.CONFIDENCE_BLOCKS),
    )
