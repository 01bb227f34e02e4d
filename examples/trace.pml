# Trace a protein with and without its alignment, and look at one block.
# Run from the repository's root:  pymol examples/trace.pml
import foldlens_pymol

# The objects chey_msa and chey_no_msa get a state for each site, and the prediction last.
foldlens_trace engine/foldlens/demo/chey.a3m, name=chey, model=mini, layout=side

# Go to a block by its name, not by its state's number.
foldlens_goto 12

# lDDT needs no superposition, which suits proteins with hinges.
foldlens_color chey, lddt

# Back to distances, after superposing on the first three strands only.
foldlens_color chey, deviation, fit=6-11+32-35+52-56
