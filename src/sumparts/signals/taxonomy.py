"""Where a wordnet files a phrase: an "art school" is a school, and a "hot dog" is no dog."""

import math
from collections import Counter, defaultdict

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
    taxonomy = _Taxonomy(lexicon)
    filed: dict[int, list[tuple[str, set[str]]]] = defaultdict(list)
    for row, key, synset in senses.drop_nulls("synset").select("row", "key", "synset").iter_rows():
        filed[row].append((synset, taxonomy.class_words(synset, key)))

    signals: dict[str, Floats] = {}
    pairs = np.flatnonzero(np.isin(parts.rows, list(filed)))
    for role, ids in parts.roles.items():
        in_class, kinship = np.full((2, len(ids)), np.nan)
        for pair, row, word in zip(
            pairs, parts.rows[pairs].tolist(), words.gather(ids[pairs]), strict=True
        ):
            own = filed[row]
            in_class[pair] = sum(word in named for _, named in own) / len(own)
            if shared := taxonomy.kinships(word):
                lines = (taxonomy.ancestors(synset) for synset, _ in own)
                best = (max(shared.get(ancestor, 0) for ancestor in line) for line in lines)
                kinship[pair] = sum(best) / len(own)
        signals |= {f"class_{role}": in_class, f"kinship_{role}": kinship}
    return parts.by_phrase(signals)


class _Taxonomy:
    """A lexicon's synsets, each under its hypernyms."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._parents: dict[str, list[str]] = {}
        self._names: dict[str, set[str]] = defaultdict(set)
        self._noun_senses: dict[str, list[tuple[str, int]]] = defaultdict(list)
        linked = lexicon.senses.drop_nulls("synset").select(
            "key", "synset", "hypernym_synsets", "rank", "is_noun"
        )
        for key, synset, hypernyms, rank, is_noun in linked.iter_rows():
            self._parents[synset] = hypernyms or []
            self._names[synset].add(key)
            if is_noun:
                self._noun_senses[key].append((synset, rank))
        self._ancestors: dict[str, dict[str, int]] = {}
        self._kinships: dict[str, dict[str, float]] = {}
        self._sizes = Counter(above for synset in self._parents for above in self.ancestors(synset))

    def ancestors(self, synset: str) -> dict[str, int]:
        """The synset and all above it, each with the steps that lead there."""
        if synset in self._ancestors:
            return self._ancestors[synset]
        depths = self._ancestors[synset] = {synset: 0}
        queue = [synset]
        for current in queue:
            for parent in self._parents.get(current, []):
                if parent not in depths:
                    depths[parent] = depths[current] + 1
                    queue.append(parent)
        return depths

    def kinships(self, word: str) -> dict[str, float]:
        """The ancestors of a noun's senses, each with how specific it is, from 0 to 1."""
        if word in self._kinships:
            return self._kinships[word]
        best = self._kinships[word] = {}
        for synset, rank in self._noun_senses.get(word, []):
            for ancestor in self.ancestors(synset):
                specificity = 1 - math.log(self._sizes[ancestor]) / math.log(len(self._parents) + 1)
                best[ancestor] = max(best.get(ancestor, 0), specificity / rank**_RANK_DECAY)
        return best

    def class_words(self, synset: str, own_key: str) -> set[str]:
        """The words in the names of a synset and its near ancestors, but for the phrase itself."""
        near = (above for above, depth in self.ancestors(synset).items() if depth <= _NEAR_ANCESTOR)
        names = (name for above in near for name in self._names[above])
        others = (name for name in names if name.replace(" ", "") != own_key.replace(" ", ""))
        return {word for name in others for word in name.split()}
