"""A transformer that reads a passage once and finds its sentences, tags, chunks and trees."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from ufal.chu_liu_edmonds import chu_liu_edmonds

from ..structures.example import Example

Passage = Sequence[Example]
PASSAGE_WORDS = 100
ARC_WIDTH, LABEL_WIDTH = 256, 256
MOST_PIECES_A_WORD = 6
IGNORED = -100
# Encoders have read ordinary text, not the Penn Treebank's escapes.
UNESCAPED = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}


class Teacher(nn.Module):
    def __init__(self, name: str, labels: dict[str, list[str]]) -> None:
        super().__init__()
        self.labels = labels
        self.ids = {column: {v: i for i, v in enumerate(values)} for column, values in labels.items()}
        self.parses = "deprel" in labels
        # The top layers serve the pretraining task more than syntax, and chunks need fewer still.
        depth = AutoConfig.from_pretrained(name).num_hidden_layers
        depth = max(1, depth * 3 // 4 if self.parses else depth // 2)
        self.encoder = AutoModel.from_pretrained(name, num_hidden_layers=depth, use_safetensors=True)
        # transformers keeps a checkpoint's own precision, and half precision would lose most updates.
        self.encoder.float()
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.pieces = cache(self._pieces)
        self.most_pieces = min(self.encoder.config.max_position_embeddings, 512) - 4
        width = self.encoder.config.hidden_size
        sizes = {column: len(values) for column, values in labels.items() if column != "deprel"}
        self.taggers = nn.ModuleDict({column: nn.Linear(width, n) for column, n in sizes.items()})
        self.ends = nn.Linear(width, 2)
        self.roles = nn.Linear(width, 2 * ARC_WIDTH + 2 * LABEL_WIDTH)
        self.arc = nn.Linear(ARC_WIDTH, ARC_WIDTH)
        self.relation = nn.Linear(3 * LABEL_WIDTH, len(labels.get("deprel", "_")))
        self.dropout = nn.Dropout(0.15)

    def _pieces(self, spaced_word: str) -> list[int]:
        pieces = self.tokenizer(spaced_word, add_special_tokens=False)["input_ids"]
        return pieces[:MOST_PIECES_A_WORD] or [self.tokenizer.unk_token_id]

    def word_pieces(self, passage: Passage) -> list[list[int]]:
        """Each word's pieces. They show the spacing, which tells opening quotes from closing ones."""
        spaced, space = [], True
        for example in passage:
            forms = iter(example.forms)
            for token in example.surface():
                for _ in range(token.size):
                    form = next(forms)
                    spaced.append(" " * space + UNESCAPED.get(form, form))
                    space = False
                space = token.space_after
        return [self.pieces(word) for word in spaced]

    def fits(self, passage: Passage) -> bool:
        return sum(map(len, self.word_pieces(passage))) <= self.most_pieces

    def encode(self, batch: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """Word vectors, padded, and a mask of the real words."""
        rows, firsts, lasts = [], [], []
        for passage in batch:
            row, bounds = [self.tokenizer.cls_token_id], [1]
            for pieces in self.word_pieces(passage):
                row += pieces
                bounds.append(len(row))
            rows.append([*row, self.tokenizer.sep_token_id])
            firsts.append(bounds[:-1])
            lasts.append([bound - 1 for bound in bounds[1:]])
        pieces_in = _pad(rows, self.tokenizer.pad_token_id)
        attended = _pad([[1] * len(row) for row in rows], 0)
        states = self.encoder(input_ids=pieces_in, attention_mask=attended).last_hidden_state
        first, last, passage_index = _pad(firsts, 0), _pad(lasts, 0), torch.arange(len(batch))[:, None]
        return self.dropout((states[passage_index, first] + states[passage_index, last]) / 2), first > 0

    def score_arcs(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Scores[passage, word, head], where a root heads itself, and the two views for labels."""
        roles = self.dropout(nn.functional.gelu(self.roles(words)))
        child, head, child_view, head_view = roles.split([ARC_WIDTH] * 2 + [LABEL_WIDTH] * 2, -1)
        scores = (self.arc(child) @ head.transpose(1, 2)).float() / 4
        return scores.masked_fill(~mask[:, None], -1e4), child_view, head_view

    def score_relations(self, child_view: Tensor, head_view: Tensor, heads: Tensor) -> Tensor:
        chosen = head_view[torch.arange(len(heads))[:, None], heads.clamp(min=0)]
        return self.relation(torch.cat([child_view, chosen, child_view * chosen], -1)).float()

    def loss(self, batch: Sequence[Passage]) -> Tensor:
        words, mask = self.encode(batch)

        def gold(column: str) -> list[list[int]]:
            ids = self.ids[column]
            values = ([v for e in p for v in e.columns.get(column, [""] * len(e.forms))] for p in batch)
            return [[ids.get(value, IGNORED) for value in row] for row in values]

        tasks = [(tagger(words), gold(column)) for column, tagger in self.taggers.items()]
        if self.parses:
            heads = [_passage_heads(passage) for passage in batch]
            ends = [[int(i == len(e.forms) - 1) for e in p for i in range(len(e.forms))] for p in batch]
            arcs, *views = self.score_arcs(words, mask)
            relations = self.score_relations(views[0], views[1], _pad(heads, 0))
            tasks += [(arcs, heads), (relations, gold("deprel")), (self.ends(words), ends)]
        losses = [
            nn.functional.cross_entropy(scores.float().flatten(0, 1), _pad(right, IGNORED).flatten(), reduction="sum")
            for scores, right in tasks
        ]
        return torch.stack(losses).sum() / mask.sum()

    @torch.inference_mode()
    def label(self, batch: Sequence[Passage], resplit: bool) -> list[list[Example]]:
        """Annotate passages. With `resplit` the teacher chooses where sentences end, too."""
        words, mask = self.encode(batch)
        columns = {column: tagger(words).argmax(-1).tolist() for column, tagger in self.taggers.items()}
        bounds = [np.cumsum([0] + [len(example.forms) for example in passage]).tolist() for passage in batch]
        if self.parses:
            if resplit:
                ends = self.ends(words).argmax(-1).tolist()
                bounds = [_sentence_bounds(passage, row) for passage, row in zip(batch, ends, strict=True)]
            arcs, *views = self.score_arcs(words, mask)
            heads = [
                [start + head for start, end in pairwise(row) for head in _best_tree(scores[start:end, start:end])]
                for row, scores in zip(bounds, arcs.log_softmax(-1).numpy(), strict=True)
            ]
            relations = self.score_relations(views[0], views[1], _pad(heads, 0))
            certainty = arcs.softmax(-1).gather(-1, _pad(heads, 0)[..., None])[..., 0] * relations.softmax(-1).amax(-1)
            # By convention the first label is the root's, and no other word takes it.
            is_root = _pad(heads, 0) == torch.arange(mask.shape[1])
            columns["deprel"] = torch.where(is_root, 0, relations[..., 1:].argmax(-1) + 1).tolist()
        results = []
        for index, passage in enumerate(batch):
            examples = _cut(passage, bounds[index])
            for example, (start, end) in zip(examples, pairwise(bounds[index]), strict=True):
                for column, ids in columns.items():
                    example.columns[column] = [self.labels[column][i] for i in ids[index][start:end]]
                if self.parses:
                    example.heads = [
                        0 if h == i else h - start + 1 for i, h in enumerate(heads[index][start:end], start)
                    ]
                    example.columns["confidence"] = [f"{share:.2f}" for share in certainty[index, start:end].tolist()]
            results.append(examples)
        return results


def _pad(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows])


def _passage_heads(passage: Passage) -> list[int]:
    heads: list[int] = []
    for example in passage:
        start = len(heads)
        heads += [start + (head - 1 if head else i) for i, head in enumerate(example.heads)]
    return heads


def _sentence_bounds(passage: Passage, ends: list[int]) -> list[int]:
    token_ends = np.cumsum([token.size for example in passage for token in example.surface()]).tolist()
    return [0, *(end for end in token_ends[:-1] if ends[end - 1]), token_ends[-1]]


def _cut(passage: Passage, bounds: list[int]) -> list[Example]:
    """The passage's bare words and tokens, as sentences that end at the given bounds."""
    forms = [form for example in passage for form in example.forms]
    tokens = (token for example in passage for token in example.surface())
    examples = []
    for start, end in pairwise(bounds):
        example = Example(forms[start:end], starts_paragraph=start == 0 and passage[0].starts_paragraph)
        while start < end:
            example.tokens.append(next(tokens))
            start += example.tokens[-1].size
        examples.append(example)
    return examples


def _best_tree(scores: np.ndarray) -> list[int]:
    """The heads of the best tree with one root, which heads itself."""
    graph = np.full((len(scores) + 1,) * 2, np.nan)
    graph[1:, 1:] = scores
    # A heavy toll on every root leaves just the one that a tree needs.
    graph[1:, 0] = scores.diagonal() - 1e4
    np.fill_diagonal(graph, np.nan)
    return [head - 1 if head else i for i, head in enumerate(chu_liu_edmonds(graph)[0][1:])]
