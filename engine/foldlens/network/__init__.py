"""AlphaFold 3 in PyTorch. Algorithm numbers are those of its Supplementary Information.

Shapes use B for the batch, N for tokens, A for atoms, S for alignment rows and H for heads.
"""
