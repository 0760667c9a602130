"""Layer-wise relevance propagation through the LSTM, after Arras et al. (2017).

Gates and attention weights are held constant, so all relevance follows the signal.
"""

import torch
from torch import Tensor, nn

from mkdocs_attention.models.lstm.network import Network
from mkdocs_attention.models.neural import as_linear


def linearised_logits(network: Network, embeddings: Tensor) -> Tensor:
    """The usual logits [1, class] of one text, through a graph whose gradient gives relevance."""
    rightward = _states(network.rightward, embeddings)
    leftward = _states(network.leftward, embeddings.flip(0)).flip(0)
    states = torch.cat([rightward, leftward], dim=-1)[None]
    lengths = torch.tensor([len(embeddings)], device=embeddings.device)
    if network.shape.attention:
        pooled = network.weights(states.detach(), lengths) @ states[0]
    else:
        pooled = network.pool(states, lengths)
    logits: Tensor = network.output(pooled)
    return logits


def _states(lstm: nn.LSTM, embeddings: Tensor) -> Tensor:
    input_weights, state_weights, input_bias, state_bias = lstm.parameters()
    state = cell = embeddings.new_zeros(lstm.hidden_size)
    states = []
    for from_word in embeddings @ input_weights.T + input_bias + state_bias:
        summed = from_word + state_weights @ state
        admit, retain, _, emit = summed.detach().sigmoid().chunk(4)
        cell = retain * cell + admit * as_linear(torch.tanh, summed.chunk(4)[2])
        state = emit * as_linear(torch.tanh, cell)
        states.append(state)
    return torch.stack(states)
