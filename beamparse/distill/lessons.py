"""Fine-tune a teacher on gold data."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from ..structures.example import Example, passages, word_count
from .teacher import PASSAGE_WORDS, Passage, Teacher

ENCODER_RATE, HEAD_RATE = 1e-4, 1.5e-3
BATCH_PIECES = 800
LOWER_CASE_SHARE = 0.06


def label_sets(examples: Sequence[Example]) -> dict[str, list[str]]:
    columns = ["upos", "xpos", "feats", "deprel"] if examples[0].heads else ["chunk"]
    labels = {c: sorted({v for example in examples for v in example.columns.get(c, ())}) for c in columns}
    if examples[0].heads:
        root = Counter(e.columns["deprel"][e.heads.index(0)] for e in examples).most_common(1)[0][0]
        labels["deprel"] = [root, *([label for label in labels["deprel"] if label != root] or [root])]
    return {column: values for column, values in labels.items() if values}


def readable_passages(teacher: Teacher, examples: Sequence[Example]) -> list[Passage]:
    """Passages within the encoder's reach. Chunk files have no paragraphs, so each sentence is one."""
    return [p for p in passages(examples, PASSAGE_WORDS if teacher.parses else 0) if teacher.fits(p)]


def batches(teacher: Teacher, items: Sequence[Passage], pieces: int) -> Iterator[list[int]]:
    """Indices of passages of like length, so that little is padding."""
    sizes = [sum(map(len, teacher.word_pieces(passage))) + 2 for passage in items]
    batch: list[int] = []
    for index in sorted(range(len(items)), key=sizes.__getitem__):
        if batch and sizes[index] * (len(batch) + 1) > pieces:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def new_optimizer(teacher: Teacher) -> torch.optim.Optimizer:
    encoder = [p for p in teacher.encoder.parameters() if p.requires_grad]
    heads = [p for name, p in teacher.named_parameters() if not name.startswith("encoder.")]
    return torch.optim.AdamW([{"params": encoder}, {"params": heads}], betas=(0.9, 0.98), fused=True)


def train_epoch(
    teacher: Teacher, optimizer: torch.optim.Optimizer, items: Sequence[Passage], epoch: int, epochs: int, seed: int
) -> Iterator[int]:
    """Run one epoch, yielding the number of words after each batch."""
    chance = random.Random(f"{seed} {epoch}")
    torch.manual_seed(chance.getrandbits(32))
    items = chance.sample(items, len(items))
    lowered = (_lower_case(p) if chance.random() < LOWER_CASE_SHARE else p for p in items)
    items = [new if teacher.fits(new) else old for new, old in zip(lowered, items, strict=True)]
    order = list(batches(teacher, items, BATCH_PIECES))
    chance.shuffle(order)
    teacher.train()
    for step, indices in enumerate(order):
        done = (epoch + (step + 0.5) / len(order)) / epochs
        for group, rate in zip(optimizer.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * min(done / 0.06, (1 - done) / 0.94)
        batch = [items[index] for index in indices]
        with fast_arithmetic():
            loss = teacher.loss(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        yield sum(map(word_count, batch))
    teacher.eval()


def fast_arithmetic() -> torch.autocast:
    # Without hardware support bfloat16 is many times slower than float32.
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def _lower_case(passage: Passage) -> Passage:
    return [replace(example, forms=[form.lower() for form in example.forms]) for example in passage]
