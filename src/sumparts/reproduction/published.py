"""The figures that the papers print, by table, row and column."""

Figures = dict[str, tuple[float | None, ...]]

# Jana et al. 2019. The columns are Reddy, Reddy++ and Farahmand. None marks a figure that is not
# legible in the copy of the paper that these were taken from.
JANA_BASELINES: Figures = {
    "cbow": (0.8045, 0.6964, 0.3405),
    "skipgram": (0.8034, 0.6963, 0.3396),
    "glove": (0.7604, 0.6487, 0.2620),
    "ppmi-svd": (0.7484, 0.6468, 0.2428),
    "poincare": (0.6023, 0.4765, 0.2007),
}
# By k, m, the percentage dropped, and alpha.
JANA_BLENDS = {
    (5, 0, 0, 0.2): (0.8160, 0.7102, 0.3536),
    (5, 0, 0, 0.4): (0.8117, 0.7012, 0.3532),
    (5, 0, 0, 0.6): (0.7844, 0.6581, 0.3278),
    (5, 1, 0, 0.2): (0.8274, 0.7155, 0.3482),
    (5, 1, 0, 0.4): (0.8391, 0.7165, 0.3373),
    (5, 1, 0, 0.6): (0.8136, 0.6817, 0.3036),
    (5, 5, 0, 0.2): (0.8362, 0.7268, 0.3501),
    (5, 5, 0, 0.4): (0.8578, 0.7389, 0.3432),
    (5, 5, 0, 0.6): (0.8467, 0.7279, 0.3126),
    (5, 10, 0, 0.2): (0.8346, 0.7250, 0.3513),
    (5, 10, 0, 0.4): (0.8421, 0.7461, 0.3469),
    (5, 10, 0, 0.6): (0.8299, 0.7372, 0.3204),
    (3, 10, 1, 0.2): (0.8269, 0.7228, 0.3563),
    (3, 10, 1, 0.4): (0.8275, 0.7382, 0.3557),
    (3, 10, 1, 0.6): (0.8089, 0.7188, 0.3278),
    (5, 10, 1, 0.2): (0.8265, 0.7177, 0.3594),
    (5, 10, 1, 0.4): (0.8324, 0.7321, 0.3646),
    (5, 10, 1, 0.6): (0.8082, 0.7077, 0.3450),
    (10, 10, 1, 0.2): (0.8123, 0.7103, 0.3534),
    (10, 10, 1, 0.4): (0.8168, 0.7248, 0.3589),
    (10, 10, 1, 0.6): (0.7700, 0.6957, 0.3484),
}
JANA_SKIPGRAM_BLENDS = {0.2: (0.8244, 0.7215, 0.3603)}
JANA_FULL: Figures = {"cbow": (None, None, 0.2688), "MODEL-DP": (None, None, 0.29)}
JANA_LEXICAL: Figures = {
    "cbow": (0.8111, 0.7256, 0.4198),
    "MODEL-DP-L": (0.8223, 0.7451, 0.4179),
    "MODEL-DP": (0.8288, 0.7592, 0.4790),
}
JANA_SIZES: Figures = {"reduced": (79, 146, 780), "lexical": (74, 131, 380)}
# By set, long or short vectors, and alpha: the mean and deviation of kernel ridge, then of PLS.
JANA_SUPERVISED = {
    ("reduced", "long", 0.0): (0.4017, 0.0599, 0.3972, 0.0590),
    ("reduced", "long", 0.2): (0.4294, 0.0591, 0.4078, 0.0566),
    ("reduced", "long", 0.4): (0.4347, 0.0563, 0.4096, 0.0525),
    ("reduced", "long", 0.6): (0.4221, 0.0540, 0.3959, 0.0497),
    ("reduced", "short", 0.0): (0.4339, 0.0570, 0.4227, 0.0584),
    ("reduced", "short", 0.2): (0.4487, 0.0547, 0.4361, 0.0561),
    ("reduced", "short", 0.4): (0.4520, 0.0528, 0.4372, 0.0518),
    ("reduced", "short", 0.6): (0.4410, 0.0510, 0.4196, 0.0491),
    ("full", "long", 0.0): (0.3822, 0.0471, 0.3910, 0.0434),
    ("full", "long", 0.2): (0.4030, 0.0446, 0.3984, 0.0450),
    ("full", "long", 0.4): (0.4083, 0.0425, 0.3941, 0.0459),
    ("full", "long", 0.6): (0.3986, 0.0418, 0.3747, 0.0471),
    ("full", "short", 0.0): (0.4212, 0.0502, 0.4201, 0.0470),
    ("full", "short", 0.2): (0.4329, 0.0500, 0.4270, 0.0467),
    ("full", "short", 0.4): (0.4340, 0.0488, 0.4211, 0.0469),
    ("full", "short", 0.6): (0.4213, 0.0478, 0.3943, 0.0499),
}

# Puzyrev et al. 2019. The columns are adjective-noun, noun-noun and all.
PUZYREV_CLASSES: Figures = {
    "non-compositional": (23, 10, 33),
    "compositional": (71, 96, 167),
    "ambiguous": (9, 11, 20),
    "all": (103, 117, 220),
}
# Spearman, precision, recall and F1. The paper prints precision and recall the other way round,
# because its code passes the predictions as the truth.
PUZYREV_CLASSIFIERS: Figures = {
    "linear-svc": (0.47, 0.78, 0.37, 0.48),
    "mlp": (0.46, 0.82, 0.32, 0.44),
    "tree": (0.18, 0.36, 0.31, 0.31),
    "naive-bayes": (0.43, 0.52, 0.55, 0.52),
}
# fastText, then word2vec.
PUZYREV_MEASURES: Figures = {
    "cosine": (0.42, 0.37),
    "linf": (0.33, 0.09),
    "l1": (0.33, 0.14),
    "l2": (0.33, 0.14),
}
