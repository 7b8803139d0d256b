"""Where a wordnet files a phrase: an "art school" is a school, and a "hot dog" is no dog."""

import math
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.lexicon import Lexicon
from sumparts.phrases.parts import Parts

_NEAR_ANCESTOR = 2
# How much less a word's rarer senses count.
_RANK_DECAY = 0.3


def taxonomy_signals(
    senses: pl.DataFrame, lexicon: Lexicon, parts: Parts, words: pl.Series
) -> pl.DataFrame:
    """For each word of the phrase, averaged over the phrase's `senses`:

    `class_*`: whether the word is in the name of a near ancestor, or of a synonym;
    `kinship_*`: how specific the best ancestor is that it shares with the phrase (Resnik 1995).
    """
    parents: dict[str, list[str]] = {}
    names: dict[str, set[str]] = defaultdict(set)
    word_senses: dict[str, list[tuple[str, int]]] = defaultdict(list)
    linked = lexicon.senses.drop_nulls("synset").select(
        "key", "synset", "hypernym_synsets", "rank", "is_noun"
    )
    for key, synset, hypernyms, rank, is_noun in linked.iter_rows():
        parents[synset] = hypernyms or []
        names[synset].add(key)
        if is_noun:
            word_senses[key].append((synset, rank))

    @cache
    def ancestors(synset: str) -> dict[str, int]:
        depths, queue = {synset: 0}, [synset]
        for current in queue:
            for parent in parents.get(current, []):
                if parent not in depths:
                    depths[parent] = depths[current] + 1
                    queue.append(parent)
        return depths

    sizes = Counter(ancestor for synset in parents for ancestor in ancestors(synset))

    @cache
    def kinships(word: str) -> dict[str, float]:
        best: dict[str, float] = {}
        for synset, rank in word_senses.get(word, []):
            for ancestor in ancestors(synset):
                specificity = 1 - math.log(sizes[ancestor]) / math.log(len(parents) + 1)
                best[ancestor] = max(best.get(ancestor, 0), specificity / rank**_RANK_DECAY)
        return best

    def class_words(synset: str, own_key: str) -> set[str]:
        near = (a for a, depth in ancestors(synset).items() if depth <= _NEAR_ANCESTOR)
        others = (
            n for a in near for n in names[a] if n.replace(" ", "") != own_key.replace(" ", "")
        )
        return {word for name in others for word in name.split()}

    filed: dict[int, list[tuple[str, set[str]]]] = defaultdict(list)
    for row, key, synset in senses.drop_nulls("synset").select("row", "key", "synset").iter_rows():
        filed[row].append((synset, class_words(synset, key)))

    signals: dict[str, Floats] = {}
    pairs = np.flatnonzero(np.isin(parts.rows, list(filed)))
    for role, ids in parts.roles.items():
        in_class, kinship = np.full((2, len(ids)), np.nan)
        for pair, row, word in zip(
            pairs, parts.rows[pairs].tolist(), words.gather(ids[pairs]), strict=True
        ):
            own = filed[row]
            in_class[pair] = sum(word in named for _, named in own) / len(own)
            if shared := kinships(word):
                kinship[pair] = sum(
                    max(shared.get(a, 0) for a in ancestors(s)) for s, _ in own
                ) / len(own)
        signals |= {f"class_{role}": in_class, f"kinship_{role}": kinship}
    return parts.by_phrase(signals)
