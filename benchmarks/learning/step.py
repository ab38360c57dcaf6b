"""One training step of ours against the same net in PyTorch, batched by level."""

import time
from itertools import groupby
from statistics import median

import numpy as np
from tasks import task
from threadpoolctl import threadpool_limits

from neural import Network
from neural.training import Trainer

SIZE, BATCH, STEPS, ROUNDS = 12, 250, 100, 7
RATE, DECAY = 0.01, 3e-4


class TorchNet:
    """One gather and one matrix product for each level and symbol, on shared subtrees as ours.

    Its batches are laid out before the clock starts.
    """

    def __init__(self, net, samples):
        import torch

        self.torch, self.labels = torch, net.architecture.labels
        self.values = {
            name: torch.tensor(value, dtype=torch.float32, requires_grad=True)
            for name, value in net.parameters.items()
        }
        self.adam = torch.optim.Adam(self.values.values(), RATE, weight_decay=DECAY, fused=True)
        hands = np.array_split(np.arange(len(samples)), len(samples) // BATCH)
        self.batches = [self.laid_out(samples.select(hand)) for hand in hands]
        self.steps = 0

    def laid_out(self, samples):
        tensor, forest = self.torch.tensor, samples.forest
        levels = [
            [
                (rank, self.labels[rank][name], tensor(children.reshape(-1)), len(children))
                for (name, rank), _, children in groups
            ]
            for _, groups in groupby(forest.groups(), lambda group: forest.height[group[1].start])
        ]
        return levels, tensor(forest.roots), tensor(samples.labels).float()

    def loss(self, batch):
        torch, values = self.torch, self.values
        levels, roots, targets = batch
        weights = {rank: values[f"weights{rank}"].unbind() for rank in self.labels}
        states = torch.empty(0, SIZE)
        for level in levels:
            inputs = []
            for rank, label, children, count in level:
                below = states.index_select(0, children).view(count, rank, SIZE).unbind(1)
                products = below[0] if rank else torch.ones(count, 1)
                for child in below[1:]:
                    products = (products[:, :, None] * child[:, None]).flatten(1)
                bias = values[f"bias{rank}"]
                inputs.append(torch.nn.functional.linear(products, weights[rank][label], bias))
            states = torch.cat([states, torch.cat(inputs).tanh()])
        logits = states.index_select(0, roots) @ values["output"][0] + values["output_bias"]
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets)

    def step(self):
        self.adam.zero_grad()
        self.loss(self.batches[self.steps % len(self.batches)]).backward()
        self.torch.nn.utils.clip_grad_norm_(self.values.values(), 1.0)
        self.adam.step()
        self.steps += 1


def report(options):
    for name in "boolean", "mod-5", "tomita-4":
        samples = task(name, options.seeds[0]).samples
        net = Network.random(samples.alphabet, SIZE, activation="tanh")
        ours, theirs = Trainer(net, samples, batch_size=BATCH), TorchNet(net, samples)
        theirs.torch.set_num_threads(1)
        first = Trainer(net, samples.select(range(BATCH))).step(RATE)
        assert np.isclose(first, theirs.loss(theirs.batches[0]).item(), rtol=1e-4), "another net"
        times = {"ours": [], "torch": []}
        with threadpool_limits(1):
            for _ in range(ROUNDS):
                times["ours"].append(_milliseconds(ours.step, RATE, DECAY))
                times["torch"].append(_milliseconds(theirs.step))
        mine, peer = map(median, times.values())
        print(f"{name:<13} ours {mine:.2f} ms  PyTorch {peer:.2f} ms  {peer / mine:.1f} times")


def _milliseconds(step, *arguments):
    start = time.process_time()
    for _ in range(STEPS):
        step(*arguments)
    return (time.process_time() - start) / STEPS * 1000
