"""The time to search a built model's corpus: python benchmarks/concordance.py MODEL"""

from functools import partial

from measuring import data_folder, show, timed

import sumparts

if __name__ == "__main__":
    model, rows = sumparts.load(data_folder()), []
    for phrase, limit in [("red tape", None), ("red tape", 10), ("United States", None)]:
        seconds, lines = timed(partial(model.concordance, phrase, limit=limit))
        rows.append({"phrase": phrase, "limit": limit, "lines": len(lines), "seconds": seconds})
    show(rows)
