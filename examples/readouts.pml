# Read the same pass in three ways: with probes, the distogram head and the diffusion module.
# Run from the repository's root:  pymol examples/readouts.pml
import foldlens_pymol

# Each diffusion readout costs one run of the sampler, so name only the sites that you need.
foldlens_trace engine/foldlens/demo/chey.a3m, name=chey, model=mini, diffusion=8+12, distogram=1

foldlens_show chey, msa+msa_distogram+msa_diffusion, side
foldlens_goto 12
