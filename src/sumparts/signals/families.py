"""A word's family is all the phrases that have it as their head, or as their modifier.

A phrase that was never seen is scored by how idiomatic the families of its words are.
"""

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats, Integers
from sumparts.lexicon import Lexicon
from sumparts.phrases.parts import Parts
from sumparts.signals.catalogue import to_stored
from sumparts.signals.space import WordSpace, encode
from sumparts.vectors import ridge

# A family this small is drawn halfway to the mean of all families.
_PRIOR_MEMBERS = 3
_PENALTY = 1.0


def word_traits(
    signals: pl.DataFrame, parts: Parts, space: WordSpace, lexicon: Lexicon, attested: Flags
) -> pl.DataFrame:
    """For each word of the space, its own traits, and those of its family in each role.

    `attested` marks the phrases that are used often enough to count as members.
    """
    size, table = len(space.table), space.table
    senses = lexicon.senses.drop_nulls("synset").group_by("key").len()
    count = pl.col("count") + 1
    shared = table.join(senses, on="key", how="left", maintain_order="left").select(
        commonness=count.log(),
        name_share=pl.col("capitalised") / count,
        adjective_share=pl.col("adjective") / count,
        verb_share=pl.col("verb") / count,
        senses=pl.col("len").fill_null(0).log1p(),
    )
    listed = signals.select(pl.max_horizontal("in_wordnet", "in_dictionary")).to_series().to_numpy()
    idioms = signals["listed_idiom"].to_numpy()
    mined = attested[parts.rows]
    columns: dict[str, Floats] = {}
    for role, ids in parts.roles.items():

        def family_mean(values: Floats, ids: Integers = ids) -> Floats:
            known = ~np.isnan(values)
            prior = _PRIOR_MEMBERS * values[known].sum() / max(known.sum(), 1)
            totals = np.bincount(ids[known], values[known], size)
            means: Floats = (totals + prior) / (
                np.bincount(ids[known], minlength=size) + _PRIOR_MEMBERS
            )
            return means

        def from_vector(labels: Floats, among: Flags, ids: Integers = ids) -> Floats:
            """The label that a word's vector predicts, which a word with no family has too."""
            values = labels[parts.rows][among]
            centred = (values - values.sum() / max(len(values), 1)).astype(np.float32)
            return space.vectors @ ridge(space.vectors[ids[among]], centred, _PENALTY)

        traits = {
            "family_size": np.log1p(np.bincount(ids[mined], minlength=size)),
            "family_idioms": np.log1p(np.bincount(ids, idioms[parts.rows], size)),
            "family_listed": family_mean(np.where(mined, listed[parts.rows], np.nan)),
            "family_context": family_mean(signals[f"context_{role}"].to_numpy()[parts.rows]),
            "family_definition": family_mean(
                signals[f"nearest_word_{role}"].to_numpy()[parts.rows]
            ),
            "listing_prone": from_vector(listed, mined),
            "idiom_prone": from_vector(idioms, listed[parts.rows] > 0),
        }
        columns |= {f"{name}_{role}": values for name, values in traits.items()}
    return shared.hstack(pl.DataFrame(columns)).select(to_stored((*shared.columns, *columns)))


def learn_partners(parts: Parts, space: WordSpace, attested: Flags) -> Integers:
    """An int8 matrix that maps a head to the direction of the modifiers that it takes."""
    modifiers, heads = (space.vectors[ids[attested[parts.rows]]] for ids in parts.roles.values())
    centre = modifiers.sum(axis=0) / max(len(modifiers), 1)
    mapping = ridge(heads, modifiers - centre, _PENALTY)
    return encode(mapping.reshape(-1)).reshape(mapping.shape)
