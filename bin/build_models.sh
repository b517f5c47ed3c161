#!/usr/bin/env bash
# Rebuilds the models in models/. A stopped run resumes. Needs the distill extra, nltk, and about four CPU-hours.
#
#   bin/build_models.sh DATA WORK [en] [en-chunk] [zh] [en-gold]
#
# DATA holds en_ewt/ and zh_gsd/ (train, dev and test .conllu), conll2000/ (train.txt and test.txt),
# raw/ (wikipedia, chat and speeches .txt.xz) and nltk_data/ (NLTK's collection of corpora, unpacked).
# en-gold is not bundled: it is the default parser trained on EWT alone, left in WORK.
set -euo pipefail
data=$1 work=$2
shift 2
bin=$(dirname "$0")
models=$bin/../models
mkdir -p "$work"
[ $# -gt 0 ] || set -- en en-chunk zh

gather_text() { [ -f "$work/genres/speech.txt" ] || python "$bin/gather_text.py" "$data" "$work"; }

for name; do
  case $name in
    en)
      gather_text
      python "$bin/english_lemmas.py" "$data/nltk_data/corpora/wordnet" >"$work/en-lemmas.tsv"
      beamparse distill --train "$data/en_ewt/train.conllu" --dev "$data/en_ewt/dev.conllu" \
        --text "$data"/raw/{wikipedia,chat,speeches}.txt.xz "$work"/raw/{framenet,films,products,fiction,wordnet,masc}.txt \
        --words 10000000 --lemmas "$work/en-lemmas.tsv" --teacher FacebookAI/roberta-base \
        --work "$work/en.work" --card "$bin/cards/en.json" -o "$models/en.beamparse"
      ;;
    en-chunk)
      # CoNLL-2000 has no dev set, so the last tenth of its 8,936 training sentences stands in.
      awk -v RS= -v ORS='\n\n' -v to="$work/chunks" '{ print > (to (NR <= 8043 ? "-train.txt" : "-dev.txt")) }' \
        "$data/conll2000/train.txt"
      gather_text
      beamparse distill --train "$work/chunks-train.txt" --dev "$work/chunks-dev.txt" \
        --text "$work/raw/newslike.txt" "$data"/raw/{wikipedia,speeches}.txt.xz --words 5000000 \
        --teacher FacebookAI/roberta-base --teacher-epochs 4 \
        --init "$models/en.beamparse" --segmenter "$work/en.work/segmenter.beamparse" \
        --work "$work/en-chunk.work" --card "$bin/cards/en-chunk.json" -o "$models/en-chunk.beamparse"
      ;;
    zh)
      python "$bin/add_spacing.py" "$data/zh_gsd" "$work/zh"
      beamparse train pipeline --train "$work/zh/train.conllu" --dev "$work/zh/dev.conllu" --resume \
        --card "$bin/cards/zh.json" -o "$models/zh.beamparse"
      ;;
    en-gold)
      beamparse train parser --train "$data/en_ewt/train.conllu" --dev "$data/en_ewt/dev.conllu" --resume \
        -o "$work/en-gold.beamparse"
      ;;
    *) echo "no recipe for $name" >&2 && exit 2 ;;
  esac
done
