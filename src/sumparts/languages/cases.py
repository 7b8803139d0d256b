"""Case, number and gender as bits, so that two words agree if their sets share one.

A cell is a case in the masculine, feminine or neuter singular, or in the plural.
"""

CASES = ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc")
COLUMNS = ("Masc", "Fem", "Neut", "Plur")
CELLS = len(CASES) * len(COLUMNS)

NOMINATIVE, GENITIVE, DATIVE, ACCUSATIVE, INSTRUMENTAL, LOCATIVE = ALL_CASES = tuple(
    0b1111 << 4 * case for case in range(len(CASES))
)
MASCULINE, FEMININE, NEUTER, PLURAL = ALL_COLUMNS = tuple(
    0x111111 << column for column in range(len(COLUMNS))
)
SINGULAR = MASCULINE | FEMININE | NEUTER
ANY = SINGULAR | PLURAL


def cases_of(cells: int) -> int:
    """Every cell of the cases that `cells` touches."""
    return sum(case for case in ALL_CASES if cells & case)
