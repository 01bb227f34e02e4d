"""Where each of the network's parameters lies among the records of DeepMind's weight format.

This one table loads a file, gives the schema that a file is checked against, and writes one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from foldlens.network.adaptive import AdaptiveNorm
from foldlens.network.atom_encoder import AtomEncoder
from foldlens.network.atom_transformer import AtomBlock, AtomTransformer
from foldlens.network.diffusion import Denoiser, TokenBlock
from foldlens.network.heads import ConfidenceHead
from foldlens.network.layers import GatedAttention, SwiGlu, Transition
from foldlens.network.model import Network
from foldlens.network.msa import MsaBlock
from foldlens.network.pairformer import PairBlock, PairformerBlock
from foldlens.network.sizes import SLOTS_PER_TOKEN
from foldlens.network.template import TemplateTerm
from foldlens.network.triangle import TriangleAttention, TriangleMultiplication
from foldlens.network.trunk import Trunk

_PLAIN_STACK, _INPUT_STACK = "__layer_stack_no_per_layer", "__layer_stack_with_per_layer"
_TOKEN_BLOCKS_PER_GROUP = 4
_TEMPLATE_DISTANCE_BINS = 39

TRUNK = "diffuser/evoformer/"
INPUT_ATOMS = "diffuser/evoformer_conditioning_"
TEMPLATE = f"{TRUNK}template_embedding/single_template_embedding/"
TEMPLATE_BLOCKS = f"{TEMPLATE}{_PLAIN_STACK}/template_embedding_iteration/"
MSA_BLOCKS = f"{TRUNK}{_PLAIN_STACK}/msa_stack/"
TRUNK_BLOCKS = f"{TRUNK}{_PLAIN_STACK}_1/trunk_pairformer/"
DIFFUSION = "diffuser/~/diffusion_head/"
DIFFUSION_ATOMS = f"{DIFFUSION}diffusion_"
TOKEN_GROUPS = f"{DIFFUSION}transformer/{_INPUT_STACK}/"
CONFIDENCE = "diffuser/confidence_head/"
CONFIDENCE_BLOCKS = f"{CONFIDENCE}{_PLAIN_STACK}/confidence_pairformer/"


@dataclass(frozen=True)
class Slot:
    """Part of a parameter, and the part of a record that holds the same values in C order."""

    record: str
    shape: tuple[int, ...]  # of the whole record
    view: Tensor  # into the parameter; on the meta device if the network never reads the values
    index: tuple[int | slice, ...] = ()  # into the record


Slots = Iterator[Slot]


def slots(network: Network) -> list[Slot]:
    with torch.no_grad():
        return [
            *_trunk(network.trunk),
            *_denoiser(network.denoiser),
            *_layer("diffuser/distogram_head/half_logits", network.distogram.half_logits),
            *_confidence(network.confidence),
        ]


def _slot(record: str, view: Tensor) -> Slot:
    return Slot(record, tuple(view.shape), view)


def _unread(scope: str, *shape: int) -> Slot:
    return _slot(f"{scope}:weights", torch.empty(shape, device="meta"))


def _layer(scope: str, layer: nn.Linear | nn.LayerNorm | nn.Embedding, groups: int = 0) -> Slots:
    """A file's matrices are (in, out), with the outputs split into `groups` such as heads."""
    if isinstance(layer, nn.LayerNorm):
        yield _slot(f"{scope}:scale", layer.weight)
        if layer.bias is not None:
            yield _slot(f"{scope}:offset", layer.bias)
    elif isinstance(layer, nn.Embedding):
        yield _slot(f"{scope}:weights", layer.weight)
    else:
        outputs = (groups, -1) if groups else (-1,)
        yield _slot(f"{scope}:weights", layer.weight.T.unflatten(1, outputs))
        if layer.bias is not None:
            yield _slot(f"{scope}:bias", layer.bias.unflatten(0, outputs))


def _layers(prefix: str, **layers: nn.Linear | nn.LayerNorm | nn.Embedding) -> Slots:
    for name, layer in layers.items():
        yield from _layer(prefix + name, layer)


def _stacked(blocks: Iterable[Iterable[Slot]]) -> Slots:
    """The blocks of a stack share their records, which gain a leading axis."""
    stack = list(blocks)
    for number, block in enumerate(stack):
        for slot in block:
            yield replace(slot, shape=(len(stack), *slot.shape), index=(number, *slot.index))


def _swiglu(prefix: str, layers: SwiGlu) -> Slots:
    hidden, width = layers.gate.weight.shape
    for start, half in ((0, layers.gate), (hidden, layers.value)):
        columns = (slice(None), slice(start, start + hidden))
        yield Slot(f"{prefix}transition1:weights", (width, 2 * hidden), half.weight.T, columns)
    yield from _layer(f"{prefix}transition2", layers.output)


def _transition(prefix: str, transition: Transition, norm: str = "input_layer_norm") -> Slots:
    yield from _layer(prefix + norm, transition.norm)
    yield from _swiglu(prefix, transition.layers)


def _attention(prefix: str, attention: GatedAttention, heads: int) -> Slots:
    yield from _layer(f"{prefix}q_projection", attention.query, heads)
    yield from _layer(f"{prefix}k_projection", attention.key, heads)
    yield from _layer(f"{prefix}v_projection", attention.value, heads)
    yield from _layers(prefix, gating_query=attention.gate, transition2=attention.output)


def _triangle_multiplication(prefix: str, layer: TriangleMultiplication) -> Slots:
    width = layer.edges.in_features
    for name, weight in zip(("projection", "gate"), layer.edges.weight.chunk(2), strict=True):
        interleaved = weight.view(2, width, width).permute(2, 1, 0)  # a and b alternate
        yield Slot(f"{prefix}{name}:weights", (width, 2 * width), interleaved)
    yield from _layers(
        prefix,
        left_norm_input=layer.norm,
        center_norm=layer.product_norm,
        gating_linear=layer.gate,
        output_projection=layer.output,
    )


def _triangle_attention(prefix: str, layer: TriangleAttention) -> Slots:
    heads = layer.bias.out_features
    query, key, value, gate = layer.projections.weight.chunk(4)
    # Alone in the format, these three are stored (out, in).
    yield _slot(f"{prefix}q_projection:weights", query.unflatten(0, (heads, -1)))
    yield _slot(f"{prefix}k_projection:weights", key.unflatten(0, (heads, -1)))
    yield _slot(f"{prefix}gating_query:weights", gate)
    yield _slot(f"{prefix}v_projection:weights", value.T.unflatten(1, (heads, -1)))
    yield from _layers(
        prefix, act_norm=layer.norm, pair_bias_projection=layer.bias, output_projection=layer.output
    )


def _pair_block(prefix: str, block: PairBlock) -> Slots:
    yield from _triangle_multiplication(
        f"{prefix}triangle_multiplication_outgoing/", block.outgoing
    )
    yield from _triangle_multiplication(
        f"{prefix}triangle_multiplication_incoming/", block.incoming
    )
    yield from _triangle_attention(f"{prefix}pair_attention1/", block.row_attention)
    yield from _triangle_attention(f"{prefix}pair_attention2/", block.column_attention)
    yield from _transition(f"{prefix}pair_transition/", block.transition)


def _pairformer_block(prefix: str, block: PairformerBlock) -> Slots:
    single = block.single
    yield from _pair_block(prefix, block.pair)
    yield from _layers(
        f"{prefix}single_",
        pair_logits_norm=single.pair_norm,
        pair_logits_projection=single.pair_bias,
        attention_layer_norm=single.norm,
    )
    heads = single.pair_bias.out_features
    yield from _attention(f"{prefix}single_attention_", single.attention, heads)
    yield from _transition(f"{prefix}single_transition/", single.transition)


def _msa_block(prefix: str, block: MsaBlock) -> Slots:
    outer, scope = block.outer_product, f"{prefix}outer_product_mean"
    side = outer.left.out_features
    yield _slot(f"{scope}:output_w", outer.output.weight.T.unflatten(0, (side, side)))
    yield _slot(f"{scope}:output_b", outer.output.bias)
    yield from _layers(
        f"{scope}/",
        layer_norm_input=outer.norm,
        left_projection=outer.left,
        right_projection=outer.right,
    )
    averaging, scope = block.averaging, f"{prefix}msa_attention1/"
    yield from _layer(f"{scope}v_projection", averaging.value, averaging.logits.out_features)
    yield from _layers(
        scope,
        act_norm=averaging.norm,
        pair_norm=averaging.pair_norm,
        pair_logits=averaging.logits,
        gating_query=averaging.gate,
        output_projection=averaging.output,
    )
    yield from _transition(f"{prefix}msa_transition/", block.transition)
    yield from _pair_block(prefix, block.pair)


def _template(term: TemplateTerm) -> Slots:
    width = term.embed_pair.out_features
    yield _unread(f"{TEMPLATE}template_pair_embedding_0", _TEMPLATE_DISTANCE_BINS, width)
    for number in (1, 4, 5, 6, 7):  # masks and directions, which a blank template lacks
        yield _unread(f"{TEMPLATE}template_pair_embedding_{number}", width)
    yield from _layers(
        TEMPLATE,
        template_pair_embedding_2=term.column_kind,
        template_pair_embedding_3=term.row_kind,
        template_pair_embedding_8=term.embed_pair,
        query_embedding_norm=term.pair_norm,
        output_layer_norm=term.norm,
    )
    yield from _stacked(_pair_block(TEMPLATE_BLOCKS, block) for block in term.blocks)
    yield from _layer(f"{TRUNK}template_embedding/output_linear", term.output)


def _adaptive_norm(prefix: str, norm: AdaptiveNorm) -> Slots:
    return _layers(f"{prefix}single_cond_", layer_norm=norm.norm, scale=norm.scale, bias=norm.shift)


def _conditioned_block(prefix: str, block: AtomBlock | TokenBlock, heads: int) -> Slots:
    if isinstance(block, AtomBlock):
        yield from _adaptive_norm(f"{prefix}q", block.query_norm)
        yield from _adaptive_norm(f"{prefix}k", block.key_norm)
    else:
        yield from _adaptive_norm(prefix, block.norm)
    yield from _attention(prefix, block.attention, heads)
    yield from _adaptive_norm(f"{prefix}ffw_", block.transition.norm)
    yield from _swiglu(f"{prefix}ffw_", block.transition.layers)
    yield from _layers(
        prefix, adaptive_zero_cond=block.gate, ffw_adaptive_zero_cond=block.transition.gate
    )


def _atom_transformer(scope: str, transformer: AtomTransformer) -> Slots:
    blocks = len(transformer.blocks)
    heads = transformer.pair_bias.out_features // blocks
    prefix = f"{scope}/{_INPUT_STACK}/{scope.rpartition('/')[2]}"
    yield from _layer(f"{scope}/pair_input_layer_norm", transformer.pair_norm)
    yield from _layer(f"{scope}/pair_logits_projection", transformer.pair_bias, blocks)
    yield from _stacked(_conditioned_block(prefix, block, heads) for block in transformer.blocks)


def _atom_encoder(prefix: str, encoder: AtomEncoder) -> Slots:
    yield from _layers(
        prefix,
        embed_ref_pos=encoder.embed_position,
        embed_ref_mask=encoder.embed_presence,
        embed_ref_element=encoder.embed_element,
        embed_ref_charge=encoder.embed_charge,
        embed_ref_atom_name=encoder.embed_name,
        project_atom_features_for_aggr=encoder.to_tokens,
        **{f"pair_mlp_{number}": layer for number, layer in enumerate(encoder.pair_layers, 1)},
    )
    offset, closeness, constant = encoder.pair_from_geometry.weight.T.split([3, 1, 1])
    yield _slot(f"{prefix}embed_pair_offsets_valid:weights", constant)
    stored_twice = {
        "single_to_pair_cond_row": encoder.pair_from_query.weight.T,
        "single_to_pair_cond_col": encoder.pair_from_key.weight.T,
        "embed_pair_offsets": offset,
        "embed_pair_distances": closeness,
    }
    for name, view in stored_twice.items():
        yield _unread(prefix + name, *view.shape)
        yield _slot(f"{prefix}{name}_1:weights", view)
    yield from _atom_transformer(f"{prefix}atom_transformer_encoder", encoder.transformer)


def _trunk(trunk: Trunk) -> Slots:
    yield from _atom_encoder(INPUT_ATOMS, trunk.atom_encoder)
    yield from _layers(
        TRUNK,
        left_single=trunk.pair_from_row,
        right_single=trunk.pair_from_column,
        bond_embedding=trunk.pair_from_bond,
        single_activations=trunk.single_from_target,
        prev_embedding_layer_norm=trunk.recycled_pair_norm,
        prev_embedding=trunk.recycled_pair,
        prev_single_embedding_layer_norm=trunk.recycled_single_norm,
        prev_single_embedding=trunk.recycled_single,
        msa_activations=trunk.msa_module.embed_rows,
        extra_msa_target_feat=trunk.msa_module.embed_target,
    )
    yield from _layer(f"{TRUNK}~_relative_encoding/position_activations", trunk.pair_from_position)
    yield from _template(trunk.template)
    yield from _stacked(_msa_block(MSA_BLOCKS, block) for block in trunk.msa_module.blocks)
    yield from _stacked(_pairformer_block(TRUNK_BLOCKS, block) for block in trunk.blocks)


def _token_group(blocks: list[TokenBlock]) -> Slots:
    heads, pair_width = blocks[0].pair_bias.weight.shape
    for number, block in enumerate(blocks):
        yield Slot(
            f"{TOKEN_GROUPS}pair_logits_projection:weights",
            (pair_width, len(blocks), heads),
            block.pair_bias.weight.T,
            (slice(None), number),
        )
    prefix = f"{TOKEN_GROUPS}{_INPUT_STACK}/transformer"
    yield from _stacked(_conditioned_block(prefix, block, heads) for block in blocks)


def _denoiser(denoiser: Denoiser) -> Slots:
    projections = {
        ("pair_cond_initial_norm", "pair_cond_initial_projection"): denoiser.embed_pair,
        ("single_cond_initial_norm", "single_cond_initial_projection"): denoiser.embed_single,
        ("noise_embedding_initial_norm", "noise_embedding_initial_projection"): (
            denoiser.embed_level
        ),
        ("diffusion_lnorm_trunk_single_cond", "diffusion_embed_trunk_single_cond"): (
            denoiser.atoms_from_single
        ),
        ("diffusion_lnorm_trunk_pair_cond", "diffusion_embed_trunk_pair_cond"): (
            denoiser.atom_pairs_from_pair
        ),
        ("single_cond_embedding_norm", "single_cond_embedding_projection"): (
            denoiser.tokens_from_single
        ),
        ("output_norm", "diffusion_project_token_features_for_broadcast"): (
            denoiser.atoms_from_tokens
        ),
        ("diffusion_atom_features_layer_norm", "diffusion_atom_features_to_position_update"): (
            denoiser.to_positions
        ),
    }
    for (norm, linear), projection in projections.items():
        yield from _layer(DIFFUSION + norm, projection.norm)
        yield from _layer(DIFFUSION + linear, projection.linear)
    tracks = {"pair": denoiser.pair_transitions, "single": denoiser.single_transitions}
    for track, transitions in tracks.items():
        for number, transition in enumerate(transitions):
            prefix = f"{DIFFUSION}{track}_transition_{number}ffw_"
            yield from _transition(prefix, transition, norm="layer_norm")
    yield from _layer(f"{DIFFUSION_ATOMS}atom_positions_to_features", denoiser.embed_positions)
    yield from _atom_encoder(DIFFUSION_ATOMS, denoiser.encoder)
    yield from _atom_transformer(f"{DIFFUSION_ATOMS}atom_transformer_decoder", denoiser.decoder)
    yield from _layer(f"{DIFFUSION}transformer/pair_input_layer_norm", denoiser.pair_norm)
    blocks, size = list(denoiser.blocks), _TOKEN_BLOCKS_PER_GROUP
    yield from _stacked(_token_group(blocks[i : i + size]) for i in range(0, len(blocks), size))


def _confidence(head: ConfidenceHead) -> Slots:
    # "Left" and "right" are the reverse of the trunk's.
    yield from _layers(
        f"{CONFIDENCE}~_embed_features/",
        left_target_feat_project=head.pair_from_column,
        right_target_feat_project=head.pair_from_row,
        distogram_feat_project=head.pair_from_distance,
    )
    yield from _stacked(_pairformer_block(CONFIDENCE_BLOCKS, block) for block in head.blocks)
    yield from _layers(
        CONFIDENCE,
        logits_ln=head.half_distance_error.norm,
        left_half_distance_logits=head.half_distance_error.linear,
        pae_logits_ln=head.aligned_error.norm,
        pae_logits=head.aligned_error.linear,
        plddt_logits_ln=head.lddt.norm,
        experimentally_resolved_ln=head.resolved.norm,
    )
    for name, logits in (("plddt", head.lddt), ("experimentally_resolved", head.resolved)):
        yield from _layer(f"{CONFIDENCE}{name}_logits", logits.linear, SLOTS_PER_TOKEN)
