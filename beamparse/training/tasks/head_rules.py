"""Which word heads a chunk. docs/paper.md lists the rules."""

# For each label: the end from which to search, and groups of tags, the fittest first.
# English and Chinese share chunk labels, and where they share a tag it means much the same.
RULES = {
    "NP": ("right", ["NN NNP NNPS NNS POS JJR NR NT PN", "$ PRP", "CD M", "JJ JJS RB"]),
    "VP": ("right", ["VBD VBN VBZ VB VBG VBP VV VA VC VE", "MD", "TO"]),
    "ADJP": ("right", ["JJ JJR JJS VA", "VBN VBG", "NNS NN $", "RB RBR RBS AD"]),
    "ADVP": ("right", ["RB RBR RBS AD", "FW TO CD JJR JJ IN"]),
    "PP": ("right", ["IN P", "TO", "VBG VBN", "RP FW"]),
    "SBAR": ("left", ["IN CS", "WDT WP WRB DT"]),
    "CONJP": ("right", ["CC", "RB", "IN"]),
    "PRT": ("right", ["RP"]),
    "INTJ": ("left", ["UH"]),
    "LST": ("right", ["LS", ": CD OD"]),
    "QP": ("right", ["M NNB", "CD OD"]),
    "DP": ("left", ["DT", "M NNB"]),
    "LCP": ("right", ["LC"]),
    "DNP": ("right", ["DEG DEC"]),
}


def head_ranks(labels: list[str], tags: list[str]) -> list[list[int]]:
    """How fit each tag is to head each label's chunks. Odd ranks break ties to the left; with no rule the last wins."""
    table = []
    for label in labels:
        end, groups = RULES.get(label, ("right", []))
        fitness = {tag: len(groups) - place for place, group in enumerate(groups) for tag in group.split()}
        table.append([2 * fitness.get(tag, 0) + (end == "left") for tag in tags])
    return table
