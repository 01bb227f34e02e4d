"""A methods paragraph that says what produced a run."""

from foldlens.runs.conditions import DIFFUSION, DISTOGRAM, MSA, PROBE
from foldlens.runs.run import Run
from foldlens.spec.residues import format_residue_list

_PAPER = "Feldman and Skolnick, A Shortcut to Structure in AlphaFold 3, arXiv:2610.08937"


def methods(run: Run) -> str:
    record, settings = run.record, run.record.settings
    readouts = run.conditions[record.standard].readouts
    arms = "with and without its alignment" if record.standard == MSA else "without an alignment"
    sentences = [
        f"The protein ({len(record.residues)} residues; {record.input.name}, "
        f"{record.input.depth} sequences, SHA-256 {record.input.sha256}) was traced {arms} with "
        f"foldlens {record.versions['foldlens']}, following {_PAPER}.",
        f"The model was {record.model} (weights SHA-256 {record.weights_sha256}), run on "
        f"{settings.device} with PyTorch {record.versions['torch']} for one pass and one sample, "
        f"with {settings.steps} sampler steps, seed {record.seed} and no templates.",
    ]
    if record.model == "mini":
        sentences.append("This is a small network of AlphaFold 3's design, and not AlphaFold 3.")
    if PROBE in readouts and (probes := record.probes):
        sentences.append(
            "Distances between alpha carbons were decoded from the pair representation at each "
            f"site by ridge probes fitted on {probes.proteins} proteins (SHA-256 {probes.sha256})."
        )
        if probes.homolog_of:
            sentences.append(f"The protein is a homolog of one of these, {probes.homolog_of}.")
        if probes.outside_lengths:
            sentences.append("Its length is far outside theirs.")
    if DISTOGRAM in readouts:
        sentences.append(
            "Distances between beta carbons were read at each site with the distogram head, those "
            "beyond its range being filled in by shortest paths."
        )
    sentences.append(
        "Distances were embedded by classical multidimensional scaling, and the mirror image with "
        "the higher TM-score was kept. Scores describe these unrefined traces, against "
        f"{record.standard_title}; structures shown were refined and given a backbone."
    )
    if DIFFUSION in readouts:
        sites = ", ".join(readouts[DIFFUSION].sites)
        sentences.append(f"The diffusion module was also run from sites {sites}.")
    if record.reference:
        sentences.append(record.reference.describe(record.sequence))
    if patch := run.patch:
        chosen = f", chosen by the {patch.chosen_by} strategy," if patch.chosen_by else ""
        sentences += [
            f"At checkpoint B of the no-MSA pass, the rows and columns of the anchor residues "
            f"({format_residue_list(patch.anchors, record.residues)}){chosen} were replaced with "
            "their full-MSA values.",
            *patch.lines(),
        ]
    return " ".join(sentences) + "\n"
