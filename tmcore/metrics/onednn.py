"""Linear layers on oneDNN. Torch would use MKL, which leaves the wide instructions of AMD processors idle."""

import torch


class OneDnnLinear(torch.nn.Module):
    """A `Linear` layer's weights and float32 results, for inference."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(vectors.to_mkldnn(), self.weight, self.bias).to_dense()


def use_onednn(network: torch.nn.Module) -> None:
    """Swap the network's linear layers, where this build of torch has both libraries."""
    if not (torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()):
        return
    for name, module in list(network.named_modules()):
        if type(module) is torch.nn.Linear:
            network.set_submodule(name, OneDnnLinear(module))
