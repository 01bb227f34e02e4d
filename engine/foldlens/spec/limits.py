"""The largest and smallest input that foldlens takes."""

FEWEST_RESIDUES = 5
MOST_RESIDUES = 5_120
MOST_ROWS = 1_000_000
MOST_FILE_BYTES = 2**30
