"""A made-up language with multiword tokens, words with spaces, inflection and crossing arcs."""

import random

NOUNS = ["cat", "dog", "bird", "farmer", "river", "letter", "garden", "teacher", "boat", "lamp"]
VERBS = ["help", "watch", "paint", "follow", "visit", "call"]
ADJECTIVES = ["old", "small", "green", "quiet"]


def sentence(chance, object_label="obj"):
    """Rows of [form, lemma, upos, xpos, feats, head row, label, chunk tag]."""
    verb = chance.choice(VERBS)
    root = [verb + "ed", verb, "VERB", "VBD", "Tense=Past", None, "root", "B-VP"]

    def phrase(head, label, plain=False):
        noun, plural = chance.choice(NOUNS), chance.random() < 0.4
        feats = "Number=Plur" if plural else "Number=Sing"
        row = [noun + "s" * plural, noun, "NOUN", "NN" + "S" * plural, feats, head, label, "I-NP"]
        rows = [["the", "the", "DET", "DT", "_", row, "det", "B-NP"]]
        if chance.random() < 0.4:
            adjective = chance.choice(ADJECTIVES)
            rows.append([adjective, adjective, "ADJ", "JJ", "_", row, "amod", "I-NP"])
        elif plural and not plain and chance.random() < 0.4:
            rows.append(["10 000", "10 000", "NUM", "CD", "_", row, "nummod", "I-NP"])
        return [*rows, row]

    subject = phrase(root, "nsubj")
    rows = [*subject, root, *phrase(root, object_label)]
    if chance.random() < 0.4:
        # "du" stands for "of the". Its phrase belongs to the subject, across the verb.
        modifier = phrase(subject[-1], "nmod", plain=True)
        rows += [["of", "of", "ADP", "IN", "_", modifier[-1], "case", "B-PP"], *modifier]
    rows[0][0] = "The"
    return [*rows, [".", ".", "PUNCT", ".", "_", root, "punct", "O"]]


def treebank(count, seed=0, object_label="obj"):
    chance, lines = random.Random(seed), []
    for number in range(count):
        rows = sentence(chance, object_label)
        ids = {id(row): i for i, row in enumerate(rows, 1)}
        text = " ".join(row[0] for row in rows).replace(" .", ".").replace("of the", "du")
        lines += ["# newpar"] * (number % 4 == 0) + [f"# sent_id = {number}", f"# text = {text}"]
        for i, row in enumerate(rows, 1):
            if row[0] == "of":
                lines.append(f"{i}-{i + 1}\tdu" + "\t_" * 8)
            misc = "SpaceAfter=No" if i == len(rows) - 1 else "_"
            lines.append("\t".join([str(i), *row[:5], str(ids.get(id(row[5]), 0)), row[6], "_", misc]))
        lines.append("")
    return "\n".join([*lines, ""])


def chunk_file(count, seed=0):
    chance = random.Random(seed)
    sentences = (sentence(chance) for _ in range(count))
    return "".join("".join(f"{r[0].replace(' ', ',')} {r[3]} {r[7]}\n" for r in rows) + "\n" for rows in sentences)


def rows(*words):
    """One CoNLL-U sentence of bare words."""
    return "".join(f"{i}\t{word}" + "\t_" * 8 + "\n" for i, word in enumerate(words, 1)) + "\n"


def tree(*heads):
    label = {0: "root"}
    return "".join(f"{i}\tw{i}\t_\tX\tX\t_\t{h}\t{label.get(h, 'dep')}\t_\t_\n" for i, h in enumerate(heads, 1)) + "\n"


def word_rows(conllu):
    return [row for line in conllu.split("\n") if (row := line.split("\t"))[0].isdigit()]
