"""Refit the weights by which `scan` judges one use of a phrase.

    python recipes/literal_here.py DATA

The sentences and labels are those of Tayyar Madabushi et al. 2021 (AStitchInLanguageModels).
"""

import sys
from pathlib import Path

import sumparts
from sumparts.formats.phrases import read_phrases
from sumparts.scanning.cues import WEIGHTS_FILE
from sumparts.scanning.sentences import sentence_cues
from sumparts.scoring.logistic import fit_weights, write_weights

if __name__ == "__main__":
    table = read_phrases(Path(sys.argv[1]) / "ratings/en-astitch-in-context.tsv").cells
    # Most of these phrases were rated, and a new phrase's score is not as sure as theirs.
    _, cues = sentence_cues(
        sumparts.load("en").store, table["phrase"], table["sentence"], held_out=True
    )
    found = cues["score"].is_not_null()
    weights = fit_weights(cues.filter(found), (table["label"] != "idiomatic").filter(found))
    write_weights(weights, WEIGHTS_FILE)
