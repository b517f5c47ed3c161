"""The commands and their options."""

import argparse
import io
import os
from collections.abc import Callable

from .. import __version__
from ..base import limits
from ..pipeline.tasks import TASKS

EXIT_STATUS = "exit status: 0 done, 1 bad input or model, 2 wrong usage, 130 interrupted, 141 output pipe closed"


def _count(most: int, least: int = 1) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most:,}, not {text}")
        return int(text)

    return whole_number


def _allowed_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, limits.THREADS)


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError, ValueError:
        raise argparse.ArgumentTypeError(f"{name!r} is no encoding; some are utf-16, cp1252 and shift_jis") from None
    return name


def _add_record_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--field", default="text", metavar="NAME", help="the field of a record that holds its text (default: text)")
    add("--id-field", metavar="NAME", help="the field that holds its id (default: id, or else FILE:ROW)")


def _add_beam_option(parser: argparse.ArgumentParser) -> None:
    purpose = "beam width; 1 is greedy (default: the model's)"
    parser.add_argument("--beam", type=_count(limits.BEAM), metavar="N", help=purpose)


def _add_analysis_options(parser: argparse.ArgumentParser, model: str, *out_flags: str) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=["-"], metavar="FILE", help="or a folder; none, or -, is standard input")
    add("-m", "--model", default=model, help=f"a model file or a bundled model's name (default: {model})")
    add("-o", *out_flags, dest="out", metavar="OUT", help="replaced only on success (default: standard output)")
    add("--encoding", type=_encoding, default="UTF-8", metavar="NAME", help="of the input (default: UTF-8)")
    add(
        "--threads",
        type=_count(limits.THREADS),
        default=_allowed_cores(),
        metavar="N",
        help="default: all allowed cores",
    )


def _add_training_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", required=True, metavar="FILE", help="the annotated data")
    add("--dev", metavar="FILE", help="held-out data, to choose the best epoch and calibrate confidence")
    add("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add("--epochs", type=_count(10_000), metavar="N", help="passes over the data, the last fifth of them global")
    add("--vectors", metavar="FILE", help="word2vec, GloVe or fastText vectors to start from")
    add("--lemmas", metavar="FILE", help="a dictionary, with a form, its lemma and its UPOS (or _) between tabs")
    add("--seed", type=_count(2**32 - 1, 0), default=0, metavar="N", help="the same seed gives the same model")
    add("--init", metavar="MODEL", help="fine-tune this model; a chunker may also start from a parser's encoder")
    add("--card", metavar="FILE", help="a JSON object of notes to store in the model, such as credits and licence")


def read_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="beamparse",
        description="Dependency trees, chunks and tags from text or CoNLL files.",
        epilog=f"example:\n  beamparse parse notes.txt | beamparse show\n\n{EXIT_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"beamparse {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, purpose: str, *examples: str) -> argparse.ArgumentParser:
        epilog = "examples:" + "".join(f"\n  beamparse {name} {example}" for example in examples)
        added = commands.add_parser(
            name, help=purpose, description=purpose, epilog=epilog, formatter_class=parser.formatter_class
        )
        added.set_defaults(module=module)
        return added

    parse = command(
        "parse", "parsing", "Tag and parse raw text, records or CoNLL files.",
        "notes.txt -o notes.conllu", "reviews.csv --field body -o words.parquet",
        "corpus.conllu.gz --retag", "--input lines --nbest 5 sentences.txt",
    )  # fmt: skip
    _add_analysis_options(parse, "en")
    add = parse.add_argument
    kinds = ["columns", "text", "lines", "sentences", "records"]
    add("--input", choices=kinds, help="default: by each file's suffix and first lines")
    add("--output", choices=["conllu", "jsonl", "parquet"], help="default: by the suffix of -o, or else conllu")
    _add_record_options(parse)
    _add_beam_option(parse)
    add("--retag", action="store_true", help="replace the given lemmas, tags and features too")
    add("--keep-arcs", action="store_true", help="keep the given heads and labels, and fill in the rest")
    add("--nbest", type=_count(limits.NBEST), metavar="K", help="write up to K distinct trees for each sentence")
    add("--confidence", action="store_true", help="write Confidence= in MISC: the chance that the arc is right")

    split = command("split", "splitting", "Find sentences, and parse nothing.", "notes.txt", "posts.jsonl -o out.jsonl")
    _add_analysis_options(split, "en")
    split.add_argument("--input", choices=["text", "records"], help="default: by each file's suffix")
    split.add_argument("--output", choices=["text", "jsonl"], help="default: by the suffix of -o, or else text")
    _add_record_options(split)

    chunk = command("chunk", "chunking", "Append IOB2 chunk tags to a file with one word a line.", "words.txt")
    _add_analysis_options(chunk, "en-chunk", "--output")
    _add_beam_option(chunk)
    chunk.add_argument("--column", metavar="NAME", help="which of the model's span heads to run")
    chunk.add_argument("--confidence", action="store_true", help="write each chunk's confidence before its tag")

    train = command(
        "train", "training", "Train a model.",
        "pipeline --train train.conllu --dev dev.conllu -o my.beamparse",
        "chunker --train entities.txt -o ner.beamparse",
        "parser --train domain.conllu --init en -o domain.beamparse",
    )  # fmt: skip
    add = train.add_argument
    add("task", choices=[*TASKS, "pipeline"])
    _add_training_options(train)
    add("--preset", choices=["paper"], help="the features, sizes and AdaGrad settings of Zhou et al. 2017")
    add("--objective", choices=["global", "local"], default="global", help="default: global")
    add("--scorer", choices=["neural", "perceptron"], default="neural", help="default: neural")
    add("--beam", type=_count(limits.BEAM), metavar="N", help="the width to train at, and the model's default")
    add("--jackknife", type=_count(100, 0), metavar="N", help="folds for tagging a tag-reading parser's training data")
    add("--freeze", action="store_true", help="keep the encoder and other heads of --init, and train one head on it")
    add("--column", metavar="NAME", help="the name of a chunker's spans (default: chunk)")
    add(
        "--spans", action="append", nargs="+", metavar=("COLUMN TRAIN", "DEV"),
        help="train a further span head on the same encoder, from a chunk file; may be repeated",
    )  # fmt: skip
    add("--resume", action="store_true", help="continue a run that was stopped")

    distill = command(
        "distill", "training", "Train a small model on gold data and on text that a transformer labels.",
        "--train train.conllu --dev dev.conllu --text news.txt --teacher FacebookAI/xlm-roberta-base -o my.beamparse",
    )  # fmt: skip
    _add_training_options(distill)
    add = distill.add_argument
    add("--text", required=True, nargs="+", metavar="FILE", help="raw text, sampled evenly from the files")
    add("--teacher", required=True, metavar="NAME", help="a Hugging Face encoder, by name or folder")
    add("--words", type=_count(10**9), default=3_000_000, metavar="N", help="words to label (default: 3,000,000)")
    add("--teacher-epochs", type=_count(1000), metavar="N", help="default: by the size of the data")
    add("--segmenter", default="en", metavar="MODEL", help="splits the text where --train holds chunks (default: en)")
    add("--work", metavar="FOLDER", help="keeps each stage, so that a repeated command resumes (default: MODEL.work)")

    evaluate = command("evaluate", "reports", "Score trees or chunks against gold.", "gold.conllu parsed.conllu --json")
    add = evaluate.add_argument
    add("gold", metavar="GOLD")
    add("system", metavar="SYSTEM")
    add("--json", action="store_true", help="print one JSON object")
    add("--no-punct", action="store_true", help="leave punctuation out of UAS and LAS")
    add("--by", choices=["label", "length"], help="break the errors down by label, or by arc or chunk length")

    show = command("show", "reports", "Draw trees.", "parsed.conllu", "parsed.conllu -o trees.html")
    show.add_argument("file", nargs="?", default="-", metavar="FILE")
    show.add_argument("-o", "--output", metavar="PAGE", help="a self-contained page, or a picture if it ends in .svg")

    info = command("info", "reports", "Describe a model, or the installation.", "", "en")
    info.add_argument("model", nargs="?", metavar="MODEL")
    if arguments and arguments[0] in commands.choices:
        # Options may stand between files, which only a command's own parser can allow.
        named = argparse.Namespace(command=arguments[0])
        return commands.choices[arguments[0]].parse_intermixed_args(arguments[1:], named)
    return parser.parse_args(arguments)
