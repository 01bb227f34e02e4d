# Restore the alignment's signal at a few residues, and export what a paper would need.
# Run from the repository's root:  pymol examples/anchors.pml
import foldlens_pymol

foldlens_trace engine/foldlens/demo/chey.a3m, name=chey, model=mini, layout=side

# Anchors can be any selection. These are the strands of the final prediction, its state 19.
foldlens_anchors chey, chey_msa and state 19 and ss S
foldlens_patch chey, controls=0

# Or they can follow a strategy. Three random sets of the same size run as the baseline.
foldlens_anchors chey, select=conserved, count=25
foldlens_patch chey

# Both sets, with their scores.
foldlens_history chey

foldlens_export chey, foldlens-demo/anchors, strip+plots+csv+script+methods
