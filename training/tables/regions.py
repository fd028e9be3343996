"""Fitting the network that finds tables among a page's phrases. `engine/models/network.py` is its twin on NumPy."""

import logging
import random
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from pdflake.core.arrays import Array
from pdflake.engine.models.network import STEPS, distant_neighbours
from pdflake.engine.tables.borderless.phrase_graph import graph_of, phrases_of
from training.boosting import save
from training.tables.examples import REAL, Example, described

log = logging.getLogger(__name__)

WIDTH = 56
EPOCHS = 24
# Phrases in one step of the optimiser.
BATCH = 900
# A real page whose whole grids are known is shown this many times in an epoch.
REAL_REPEATS = 4
# A phrase at the rim of a table, or just outside it, counts this many times over.
RIM_WEIGHT = 3.0
# The share of inputs that is blanked while fitting, so that the network leans on no one of them.
DROPOUT = 0.1
# The labels stop this far short of certainty, so that the network stays open-minded about pages unlike these.
SMOOTHING = 0.004


class Sample(NamedTuple):
    features: Array
    neighbours: Array
    groups: Array
    labels: Array  # for each phrase: in a table, and in the same one as each of its four neighbours
    weights: Array


class Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.enter, self.leave = nn.Linear(inputs, WIDTH), nn.Linear(WIDTH, 5)
        self.read = nn.ModuleList(nn.Linear(6 * WIDTH, WIDTH) for _ in STEPS)
        self.write = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in STEPS)

    def forward(self, features: torch.Tensor, neighbours: Array, groups: Array) -> torch.Tensor:
        count = len(features)
        reached = {
            steps: torch.from_numpy(np.column_stack([np.arange(count), nodes]).ravel())
            for steps, nodes in distant_neighbours(neighbours).items()
        }
        members = [torch.from_numpy(np.unique(group, return_inverse=True)[1]) for group in groups]
        nodes = self.enter(features).relu()
        for layer, steps in enumerate(STEPS):
            member = members[layer % len(members)]
            sizes = torch.bincount(member)[:, None]
            means = nodes.new_zeros(len(sizes), WIDTH).index_add(0, member, nodes) / sizes
            around = nn.functional.pad(nodes, (0, 0, 0, 1)).index_select(0, reached[steps]).view(count, -1)
            seen = torch.cat([around, means.index_select(0, member)], dim=1)
            nodes = nodes + self.write[layer](self.read[layer](seen).relu())
        return self.leave(nodes)


def sample_of(example: Example) -> Sample:
    text, graphics = example.seen
    graph = graph_of(phrases_of(text, graphics), graphics, example.page.width, example.page.height)
    table = example.labels(graph.phrases)[0]
    beside = np.append(table, -1)[graph.neighbours]
    exists, inside = graph.neighbours < len(table), table >= 0
    rim = ((beside != table) & exists).any(axis=0)
    share = np.where(inside, np.sqrt(30 / np.bincount(table + 1)[table + 1]).clip(max=1.5), 0.8)
    weight = share * (1 + RIM_WEIGHT * rim)
    ties = inside & exists
    labels = np.vstack([inside, beside == table]).T
    weights = np.vstack([weight, 0.3 * weight * ties * np.where((beside >= 0) & (beside != table), 4, 1)]).T
    return Sample(graph.features.astype(np.float16), graph.neighbours, graph.groups, labels, weights.astype(np.float32))


def _joined(samples: list[Sample]) -> Sample:
    total, offset, neighbours, groups = sum(len(sample.labels) for sample in samples), 0, [], []
    for number, sample in enumerate(samples):
        count = len(sample.labels)
        neighbours.append(np.where(sample.neighbours < count, sample.neighbours + offset, total))
        groups.append(sample.groups + 10_000 * number)
        offset += count
    features, _, _, labels, weights = zip(*samples, strict=True)
    return Sample(np.vstack(features), np.hstack(neighbours), np.hstack(groups), np.vstack(labels), np.vstack(weights))


def _batches(samples: list[Sample], rng: random.Random) -> list[list[Sample]]:
    batches: list[list[Sample]] = []
    size = BATCH
    for sample in rng.sample(samples, len(samples)):
        if size >= BATCH:
            batches.append([])
            size = 0
        batches[-1].append(sample)
        size += len(sample.labels)
    return batches


def fit_regions(examples: list[Example]) -> None:
    samples = [
        own for each in examples for own in [sample_of(each)] * (REAL_REPEATS if each.page.typesetter == REAL else 1)
    ]
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng = random.Random(0)
    network = Network(samples[0].features.shape[1])
    plan = [batch for _ in range(EPOCHS) for batch in _batches(samples, rng)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=len(plan), pct_start=0.1)
    running = 0.0
    for step, batch in enumerate(plan):
        features, neighbours, groups, labels, weights = _joined(batch)
        inputs = torch.from_numpy(features).float() * (torch.rand(features.shape[1]) > DROPOUT)
        loss = nn.functional.binary_cross_entropy_with_logits(
            network(inputs, neighbours, groups),
            torch.from_numpy(labels).float().clamp(SMOOTHING, 1 - SMOOTHING),
            torch.from_numpy(weights),
            reduction="sum",
        )
        optimiser.zero_grad()
        (loss / BATCH).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        running += (loss.item() / BATCH - running) / min(step + 1, 200)
        if step % 250 == 0:
            log.info("regions: step %d of %d, loss %.4f", step, len(plan), running)
    arrays = {name: value.numpy() for name, value in network.state_dict().items()}
    save("table_regions", arrays, half=list(arrays), data=described(examples))
