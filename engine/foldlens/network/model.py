"""The whole network, as its four parts."""

from torch import nn

from foldlens.network.diffusion import Denoiser
from foldlens.network.heads import ConfidenceHead, DistogramHead
from foldlens.network.sizes import Sizes
from foldlens.network.trunk import Trunk


class Network(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.trunk = Trunk(sizes)
        self.denoiser = Denoiser(sizes)
        self.distogram = DistogramHead(sizes.pair.width)
        self.confidence = ConfidenceHead(sizes)
