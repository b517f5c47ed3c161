import json
import random

import pytest
import toy
from seqeval.metrics import f1_score, precision_score, recall_score
from udtools import udeval


def disturbed(treebank, chance):
    lines = []
    for line in treebank.split("\n"):
        row = line.split("\t")
        if row[0].isdigit():
            for column, value in (
                (2, "x"),
                (3, "X"),
                (4, "X"),
                (5, "Case=Nom|Other=1"),
                (7, row[7] + ":sub"),
                (7, "aux"),
            ):
                if chance.random() < 0.1:
                    row[column] = value
        lines.append("\t".join(row))
    return "\n".join(lines)


@pytest.mark.parametrize("system", ["disturbed", "en on text", "toy on text", "toy on run-on text"])
def test_evaluate_agrees_with_udeval(cli, en, toy_model, system):
    gold = toy.treebank(60, seed=7)
    text = " ".join(line[9:] for line in gold.split("\n") if line.startswith("# text"))
    found = {
        "disturbed": lambda: disturbed(gold, random.Random(0)),
        "en on text": lambda: en(text).to_conllu(),
        "toy on text": lambda: toy_model(text).to_conllu(),
        "toy on run-on text": lambda: toy_model(
            text.replace("du small", "dusmall").replace("d the", "dthe")
        ).to_conllu(),
    }[system]()
    ours = json.loads(cli("evaluate gold found --json", {"gold": gold, "found": found}).out)
    official = udeval.evaluate(udeval.load_conllu_file("gold"), udeval.load_conllu_file("found"))
    assert len(ours) == 13
    assert ours == pytest.approx({name: 100 * official[name].f1 for name in ours})


def test_chunk_scores_agree_with_conlleval(cli):
    chance = random.Random(0)
    tags = [[chance.choices(["O", "B-A", "I-A", "B-B", "I-B"], k=8) for _ in range(40)] for _ in range(2)]
    files = ["".join("".join(f"w {tag}\n" for tag in sentence) + "\n" for sentence in file) for file in tags]
    ours = json.loads(cli("evaluate gold found --json", {"gold": files[0], "found": files[1]}).out)
    expected = {"precision": precision_score(*tags), "recall": recall_score(*tags), "F1": f1_score(*tags)}
    assert ours == pytest.approx({name: 100 * value for name, value in expected.items()})


def test_no_punct_and_breakdowns(cli):
    gold = "Dogs\tNNS\t2\tSUB\nbark\tVBP\t0\tROOT\n,\t,\t2\tP\n。\tPU\t2\tP\n"
    files = {"gold": gold, "found": gold.replace("2\tP", "1\tP")}
    assert json.loads(cli("evaluate gold found --json", files).out)["UAS"] == 50
    assert json.loads(cli("evaluate gold found --json --no-punct").out)["UAS"] == 100
    assert {name: row["F1"] for name, row in json.loads(cli("evaluate gold found --json --by label").out).items()} == {
        "P": 0,
        "SUB": 100,
        "ROOT": 100,
    }
    assert cli("evaluate gold found --by length").out.split("\n")[1].split() == ["1", "2", "100.00", "50.00", "66.67"]


def test_a_gold_file_without_trees_gets_no_tree_scores(cli):
    status, scores, message = cli("evaluate gold found --json", {"gold": toy.rows("w1"), "found": toy.tree(0)})
    assert (status, "UPOS" in scores, "LAS" in scores, "no trees" in message) == (0, True, False, True)


def test_files_with_other_words_are_refused(cli):
    files = {"gold": toy.tree(0) + toy.tree(0, 1), "found": toy.tree(0) + toy.tree(0, 1).replace("w2", "x")}
    assert "found, line 3: the text reads 'x' where gold, line 3 has 'w2'" in cli("evaluate gold found", files).err
    assert (
        "found, line 2: the word differs"
        in cli("evaluate gold found", {"gold": "a O\nb O\n", "found": "a O\nc O\n"}).err
    )
