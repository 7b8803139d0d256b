import json
import string

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import sumparts
from sumparts.cli import app
from sumparts.encoders.encoder import DEFAULT_ENCODER, Encoder
from sumparts.encoders.transformer import Transformer
from sumparts.encoders.uses import Use
from sumparts.languages import get_language
from sumparts.model.learner import stored_learner

torch = pytest.importorskip("torch", reason='needs pip install ".[neural]"')
transformers = pytest.importorskip("transformers", reason='needs pip install ".[neural]"')

ROWS = [
    ("cordon bleu", "Ma tante est un vrai cordon bleu."),
    ("jus d'orange", "Il boit un jus d'orange au petit déjeuner."),
    ("Cordons-bleus", "Ces cordons bleus nous ont invités à dîner."),
    ("panier de crabes", "Ce parti politique est un panier de crabes."),
    ("recherche médicale", "Cet hôpital finance la recherche médicale sur le cancer."),
]
HEADS = ["potato", "stop", "cow", "station"]
PHRASES, SENTENCES = map(list, zip(*ROWS, strict=True))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A BERT with random weights, whose tokens are letters."""
    path = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_lowercase
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    transformers.BertTokenizer({token: n for n, token in enumerate(tokens)}).save_pretrained(path)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens), hidden_size=16, num_hidden_layers=4, num_attention_heads=2,
        intermediate_size=32,
    )  # fmt: skip
    transformers.BertModel(config).save_pretrained(path)
    return str(path)


@pytest.fixture(scope="module")
def encoder(folder):
    return sumparts.load_encoder(folder, lang="fr")


def test_states_are_the_means_of_the_whole_model_read_without_padding(folder):
    transformer = Transformer(folder)
    transformer.drop_layers_after(2)
    uses = [Use("a much longer text", (2, 6), ((0, 1),)), Use("a red hat on", (6, 9), ((2, 5),))]
    inputs = transformers.AutoTokenizer.from_pretrained(folder)(uses[1].text, return_tensors="pt")
    with torch.no_grad():
        whole = transformers.AutoModel.from_pretrained(folder)(**inputs, output_hidden_states=True)
    hidden = whole.hidden_states[2][0].numpy()
    expected = [hidden[places].mean(axis=0) for places in ([2, 3, 4], [5, 6, 7], [1, 8, 9])]
    np.testing.assert_allclose(transformer.states(uses, 2)[1], expected, atol=1e-4)


def test_records_are_those_of_a_model(encoder, bundled):
    scores = encoder.score_many(PHRASES, sentences=SENTENCES)
    assert scores.drop("signals").schema == bundled.score_many(["red tape"]).drop("signals").schema
    assert scores["score"].is_between(0, 1).all()
    assert scores.select("phrase", "head", "modifier", "basis").row(1) == (
        *("jus d'orange", "jus", "orange", "encoder+contexts"),
    )
    assert encoder.score_many([]).schema == scores.schema


def test_a_score_is_the_mean_over_the_distinct_sentences_of_its_phrase_alone(encoder):
    scores = encoder.score_many(PHRASES * 2, sentences=SENTENCES * 2)
    each = encoder.score_uses(PHRASES, SENTENCES)["score"]
    assert scores["signals"][0]["uses"] == 2
    assert scores["score"][0] == scores["score"][2] == pytest.approx(each[[0, 2]].mean(), abs=1e-3)
    alone = encoder.score_many(PHRASES[1:2], sentences=SENTENCES[1:2])
    assert_frame_equal(alone, scores[1], abs_tol=1e-3)


def test_what_cannot_be_read_is_explained(folder, caplog):
    encoder = sumparts.load_encoder(folder)
    phrases = ["round table", "table", "", None, "mot " * 9, "a" * 99 + " " + "b" * 99 + " c"]
    scores = encoder.score_many(phrases, sentences=["Nothing.", *[None] * 5])
    assert scores["basis"].to_list() == ["encoder", *[None] * 5]
    assert scores["reason"].to_list() == [
        *(None, "a single word: put a space between its parts", "no words", "no words"),
        *("more than 8 words", "too long for the encoder"),
    ]
    assert "skipped 1 sentence(s)" in caplog.text
    assert encoder.score_uses(phrases[:2], ["Nothing.", "table"])["score"].to_list() == [None, None]


def test_methods(encoder):
    result = encoder.score("table ronde", "cosine")
    assert result.score == result.signals["cosine"] is not None
    with pytest.raises(sumparts.UsageError, match="needs a model"):
        encoder.score("table ronde", "poincare")


@pytest.mark.parametrize("name", ["missing", "."])
def test_a_folder_without_an_encoder_is_refused_in_one_line(tmp_path, name):
    with pytest.raises(sumparts.DataError, match=r"^--encoder [^\n]*\Z"):
        sumparts.load_encoder(tmp_path / name)


def test_the_command_prints_a_record_for_each_row(encoder, folder, tmp_path):
    table, output = tmp_path / "sentences.tsv", tmp_path / "scores.json"
    table.write_text("".join(f"{a}\t{b}\n" for a, b in [("phrase", "sentence"), *ROWS]))
    command = ["score", "--lang", "fr", "-i", table, "--encoder", folder, "-o", output]
    assert CliRunner().invoke(app, list(map(str, command))).exit_code == 0
    expected = encoder.score_many(PHRASES, sentences=SENTENCES).to_dicts()
    assert json.loads(output.read_text()) == [
        {**record, "sentence": text} for record, text in zip(expected, SENTENCES, strict=True)
    ]


def test_evaluate_reads_the_sentences_too(encoder, folder, tmp_path):
    uses, ratings, output = (tmp_path / name for name in ("s.csv", "r.csv", "report.json"))
    pl.DataFrame({"phrase": PHRASES[1:], "sentence": SENTENCES[1:]}).write_csv(uses)
    scores = encoder.score_many(PHRASES[1:], sentences=SENTENCES[1:])
    scores.select("phrase", "score").write_csv(ratings)
    command = ["evaluate", ratings, "--lang", "fr", "--encoder", folder, "--sentences", uses]
    assert CliRunner().invoke(app, list(map(str, [*command, "-o", output]))).exit_code == 0
    report = json.loads(output.read_text())
    assert report[0]["pearson"] == 1
    assert "frequency" not in [row["method"] for row in report]


def test_the_default_encoder_tells_french_idioms_from_literal_phrases():
    hub = pytest.importorskip("huggingface_hub")
    try:
        # One request tells at once what the loader would take a minute of retries to find.
        hub.get_hf_file_metadata(hub.hf_hub_url(DEFAULT_ENCODER, "config.json"), timeout=10)
    except Exception as error:
        pytest.skip(f"the model hub does not answer: {error}")
    try:
        encoder = sumparts.load_encoder(lang="fr")
    except sumparts.DataError as error:
        pytest.skip(f"the default encoder could not be downloaded: {error}")
    scores = encoder.score_many(PHRASES, sentences=SENTENCES)
    assert scores["score"][[0, 3]].max() + 0.15 < scores["score"][[1, 4]].min()
    assert scores["score"].is_between(scores["low"], scores["high"]).all()
    english = Encoder(encoder.name, encoder.transformer, get_language("en"))
    assert "no fair test" in english.caveat("default")
    assert encoder.caveat("default") is english.caveat("unsupervised") is None


def test_a_learner_takes_an_encoders_states(folder, tmp_path):
    phrases = [f"{a} {b}" for a in ("bus", "cash", "red", "fruit", "goat") for b in HEADS]
    ratings = pl.DataFrame({"phrase": phrases, "rating": [0.0, 1.0] * 10})
    model = sumparts.fit(ratings, tmp_path / "m", learner="signals", encoder=folder)
    features = stored_learner(model.store).example_features
    assert np.isfinite(features[:, -3 - 4 * 16 :]).all()
    scores = model.score_many(["tram potato", "tram stop", "qqq"])["score"]
    assert scores[0] < scores[1]
    assert scores[2] is None
    assert model.score("qqq").score is None
