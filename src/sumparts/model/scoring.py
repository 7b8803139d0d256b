from sumparts.arguments import one_or_many
from sumparts.scoring.interface import PhraseScorer as Scoring

__all__ = ["Scoring", "one_or_many"]
