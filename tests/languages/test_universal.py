import random
import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumparts
from sumparts import stages
from sumparts.corpus.intake import Intake, write_corpus
from sumparts.languages import get_language


def treebank(*sentences):
    """Each word is form/lemma/tag, perhaps with /head/relation; "~" is a space in a form."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, lemma, tag, head, relation = [*word.replace("~", " ").split("/"), "_", "_"][:5]
            after = "SpaceAfter=No" if form.endswith("'") else "_"
            lines.append(f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t{after}")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture
def saved(tmp_path):
    def save(*sentences):
        path = tmp_path / "text.conllu"
        path.write_text(treebank(*sentences))
        return path

    return save


def mined(path, lang):
    found = stages.candidates(path, lang=lang, min_count=1)
    return sorted(found.select("phrase", "pattern", "head_index", "frequency").rows())


def learned(path, lang):
    language = get_language(lang)
    write_corpus(path, path.with_name("shards"), Intake(language))
    return language


FRENCH = [
    "Les/le/DET/2/det pommes/pomme/NOUN/5/nsubj de/de/ADP/4/case terre/terre/NOUN/2/nmod "
    "cuisent/cuire/VERB/0/root",
    "Une/un/DET/2/det pomme/pomme/NOUN/0/root de/de/ADP/4/case terre/terre/NOUN/2/nmod",
    "Il/il/PRON/2/nsubj sort/sortir/VERB/0/root la/le/DET/4/det pomme/pomme/NOUN/2/obj "
    "de/de/ADP/6/case terre/terre/NOUN/2/obl",
    "Petites/petit/ADJ/2/amod annonces/annonce/NOUN/0/root",
    "Une/un/DET/2/det table/table/NOUN/0/root ronde/rond/ADJ/2/amod",
    "Il/il/PRON/2/nsubj rend/rendre/VERB/0/root la/le/DET/4/det table/table/NOUN/2/obj "
    "propre/propre/ADJ/2/xcomp",
    "Les/le/DET/2/det droits/droit/NOUN/0/root de/de/ADP/5/case l'/le/DET/5/det "
    "homme/homme/NOUN/2/nmod",
    "Le/le/DET/2/det chef/chef/NOUN/0/root d'/de/ADP/4/case état/état/NOUN/2/nmod",
    "Le/le/DET/2/det centre/centre/NOUN/0/root ville/ville/NOUN/2/nmod",
    "Un/un/DET/2/det centre-ville/centre-ville/NOUN/0/root",
]


def test_dependencies_give_head_first_and_prepositional_phrases(saved):
    assert mined(saved(*FRENCH), "fr") == [
        ("centre ville", "NOUN NOUN", 0, 2),
        ("chef d'état", "NOUN ADP NOUN", 0, 1),
        ("droits de l'homme", "NOUN ADP DET NOUN", 0, 1),
        ("petites annonces", "ADJ NOUN", 1, 1),
        ("pomme de terre", "NOUN ADP NOUN", 0, 2),
        ("table ronde", "NOUN ADJ", 0, 1),
    ]


@pytest.mark.parametrize(
    ("lang", "sentence", "phrase", "typed", "words", "head"),
    [
        (
            "ja",
            "猫/猫/NOUN/3/nmod の/の/ADP/1/case 額/額/NOUN/0/root",
            ("猫 の 額", "NOUN ADP NOUN", 2, 1),
            "猫の額",
            ["猫", "の", "額"],
            2,
        ),
        (
            "vi",
            "học~sinh/học~sinh/NOUN/0/root giỏi/giỏi/ADJ/1/amod",
            ("học sinh giỏi", "NOUN ADJ", 0, 1),
            "Học sinh giỏi",
            ["học_sinh", "giỏi"],
            0,
        ),
        (
            "hi",
            "टेढ़ी/टेढ़ा/ADJ/2/amod खीर/खीर/NOUN/0/root",
            ("टेढ़ी खीर", "ADJ NOUN", 1, 1),
            "टेढ़ी खीर",
            ["टेढ़ी", "खीर"],
            1,
        ),
        (
            "qaa",  # A code for private use: nothing is known of it.
            "zub/zub/NOUN/0/root mudrosti/mudrost/NOUN/1/nmod:poss",
            ("zub mudrosti", "NOUN NOUN", 0, 1),
            "ZUB-mudrosti",
            ["zub", "mudrosti"],
            0,
        ),
    ],
)
def test_other_scripts_and_word_orders(saved, lang, sentence, phrase, typed, words, head):
    path = saved(sentence)
    assert mined(path, lang) == [phrase]
    language = learned(path, lang)
    assert language.split_words(pl.Series([typed])).to_list() == [words]
    assert language.analyse_phrases(pl.Series(words), [len(words)])[1].tolist() == [head]
    assert len(stages.concordance(path, typed, lang=lang)) == 1


def test_tags_alone_follow_the_word_order_of_the_language(saved):
    path = saved("casa/_/NOUN blanca/_/ADJ", "coche/_/NOUN cama/_/NOUN")
    assert mined(path, "es") == [
        ("casa blanca", "NOUN ADJ", 0, 1),
        ("coche cama", "NOUN NOUN", 0, 1),
    ]
    assert mined(path, "de") == [("coche cama", "NOUN NOUN", 1, 1)]


def test_raw_text_takes_the_tags_of_a_treebank_beside_it(saved, tmp_path, caplog):
    saved(*FRENCH)
    (tmp_path / "raw.txt").write_text("Ces tables rondes. L’homme mange des pommes de terre.\n")
    found = {phrase: count for phrase, _, _, count in mined(tmp_path, "fr")}
    assert (found["table ronde"], found["pomme de terre"]) == (2, 3)
    assert "has no tags" in caplog.text


def test_raw_text_alone_can_be_searched_but_not_mined(tmp_path):
    path = tmp_path / "raw.txt"
    path.write_text("Il a les yeux bleus. Quel œil bleu !\n")
    assert list(stages.concordance(path, "oeil bleu", lang="fr")["match"]) == [
        "yeux bleus",
        "œil bleu",
    ]
    with pytest.raises(sumparts.UsageError, match="--spacy"):
        mined(path, "fr")


def test_a_word_with_two_lemmas_has_one_key_in_text_and_in_queries(saved):
    path = saved(
        "bonne/bon/ADJ/2/amod nouvelle/nouvelle/NOUN/0/root",
        "bonnes/bon/ADJ/2/amod nouvelles/nouvelle/NOUN/0/root",
        *["nouvelle/nouveau/ADJ/2/amod vague/vague/NOUN/0/root"] * 3,
    )
    assert len(stages.concordance(path, "bonnes nouvelles", lang="fr")) == 2
    assert ("bonne nouvelle", "ADJ NOUN", 1, 2) in mined(path, "fr")


def test_unseen_forms_lead_to_the_nouns_of_the_corpus(saved):
    words = (
        "coupe/coupe/NOUN coupés/couper/VERB marches/marcher/VERB marche/marche/NOUN été/été/NOUN"
    )
    keys = learned(saved(words), "fr").word_keys(pl.Series(["coupes", "marches", "ete"]))
    assert keys.to_list() == ["coupe", "marche", "été"]


def test_unseen_forms_go_by_analogy_where_there_is_no_dictionary(saved):
    language = learned(
        saved("talolar/talo/NOUN kedilar/kedi/NOUN evo/evo/NOUN dolar/dolar/X"), "qaa"
    )
    keys = language.word_keys(pl.Series(["evolar", "dolar", "masalar"]))
    assert keys.to_list() == ["evo", "dolar", "masalar"]


@given(
    st.lists(st.text("aé œ-'’.1_\n猫\u0301", max_size=12), max_size=5),
    st.sampled_from(["it", "qaa"]),
)
def test_any_text_keeps_its_spelling_and_any_phrase_gets_a_key(texts, lang):
    language, text = get_language(lang), "a" + " ".join(texts)
    tokens = language.annotate(language.tokenise(text))
    assert tokens.text(0, len(tokens.ids)) == text.strip()
    keys = language.normalise(pl.Series(texts, dtype=pl.String))
    assert (len(keys), keys.null_count()) == (len(texts), 0)


def test_a_treebank_that_is_read_as_english_by_mistake_is_reported(saved, caplog):
    mined(saved(*["the/the/DET dog/dog/NOUN"] * 60), "en")
    assert not caplog.text
    mined(saved(*FRENCH * 5), "en")
    assert "does not look English" in caplog.text


def test_a_language_is_named_by_its_code():
    assert [get_language(tag).code for tag in ("pt-BR", "FR", "en_US")] == ["pt", "fr", "en"]
    with pytest.raises(sumparts.UsageError, match="language code"):
        get_language("french")


TOPICS = {
    "pomme/pomme/NOUN de/de/ADP terre/terre/NOUN": "soupe four carotte pomme terre",
    "cordon/cordon/NOUN bleu/bleu/ADJ": "soupe four carotte chef",
    "robe/robe/NOUN bleue/bleu/ADJ": "cordon robe tissu fil ruban",
}
NO_SPACY = """
import sys
sys.modules["spacy"] = None
import sumparts
model = sumparts.load(sys.argv[1])
for typed in ("Cordons-bleus", "les pommes de terre", "robes bleues"):
    found = model.explain(typed)
    result = found.result
    print(found.terms[0].text, result.head, result.modifier, result.signals["frequency"], sep="|")
    assert 0 <= result.score <= 1 and found.examples
assert model.scan("Deux cordons bleus.", phrases=["cordon bleu"])["start"].to_list() == [5]
"""


def test_a_built_model_answers_inflected_queries_without_spacy(saved, tmp_path, toy_settings):
    chance = random.Random(0)
    sentences = [
        " et/et/CCONJ ".join([phrase, *(f"{w}/{w}/NOUN" for w in chance.sample(topic.split(), 3))])
        for phrase, topic in list(TOPICS.items()) * 30
    ]
    (tmp_path / "words.tsv").write_text("headword\tdefinition\ncordons bleus\tun chef\n")
    model = sumparts.build(
        saved(*sentences), tmp_path / "model", lang="fr", dictionaries=tmp_path / "words.tsv",
        settings=toy_settings, threads=1,
    )  # fmt: skip
    assert "definitions" in model.score("cordon bleu").basis
    assert model.score("cordon bleu", "poincare").score is None
    done = subprocess.run(
        [sys.executable, "-c", NO_SPACY, tmp_path / "model"], capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [
        "cordon bleu|cordon|bleu|30",
        "pomme de terre|pomme|terre|30",
        "robe bleue|robe|bleue|30",
    ], done.stderr


def tagged(text):
    """Words are nouns unless marked with a tag's letter; a plural's lemma lacks its "s"."""
    tags = {"a": "ADJ", "d": "DET", "p": "ADP", "v": "VERB", "x": "ADV", "n": "NOUN"}
    for word in text.split():
        form, _, letter = word.partition(":")
        tag = tags[letter or "n"] if form[0].islower() else "PROPN" if form.isalpha() else "PUNCT"
        yield f"{form}/{form.removesuffix('s') if tag in ('NOUN', 'ADJ') else form}/{tag}"


# fmt: off
HEARST = [
    ("fr", "des:d fruits rouges:a tels:a que:x les:d fraises , les:d cerises et:x les:d mûres .",
     "fraise, cerise, mûre > fruit rouge"),
    ("fr", "des:d boissons chaudes:a , notamment:x du:p café ou:x du:p thé vert:a .",
     "café, thé vert > boisson chaude"),
    ("fr", "il:x vend:v des:d pommes de:p terre , des:d navets et:x d':d autres:a légumes .",
     "pomme de terre, navet > légume"),
    ("fr", "de:d grandes:a villes comme:p Lyon et:x Marseille", "lyon, marseille > ville"),
    ("fr", "les:d moyens de:p transport , y:x compris:v le:d vélo , sont:v chers:a",
     "vélo > moyen de transport"),
    ("fr", "une:d gamme d':p outils tels:a qu':x un:d marteau", "marteau > outil"),
    ("fr", "il:x prend:v des:d pierres comme:p projectiles .", ""),
    ("fr", "les:d communes , dont:x le:d maire est:v élu:v", ""),
    ("fr", "il:x parle:v comme:p un:d livre", ""),
    ("fr", "des:d stylos et:x d':d autres:a choses", ""),
    ("pt", "frutas vermelhas:a , tais:a como:p morangos , cerejas e:x amoras .",
     "morango, cereja, amora > fruta vermelha"),
    ("pt", "comprou:v martelos , serras e:x outras:d ferramentas", "martelo, serra > ferramenta"),
    ("pt", "várias:d cidades , incluindo:v Lisboa e:x Braga", "lisboa, braga > cidade"),
    ("pt", "as:d doenças , como:p , por:p exemplo , a:d gripe .", "gripe > doença"),
    ("pt", "ele:x trabalha:v como:p professor", ""),
    ("es", "frutas tales:a como:p fresas y:x otras:d bayas", ""),  # Spanish has no cues.
]
# fmt: on


@pytest.mark.parametrize(("lang", "text", "expected"), HEARST)
def test_hearst_cues(saved, lang, text, expected):
    hyponyms, _, hypernym = expected.partition(" > ")
    pairs = stages.hearst_pairs(saved(" ".join(tagged(text))), lang=lang, min_count=1)
    assert set(pairs.select("hyponym", "hypernym").rows()) == {
        (hyponym, hypernym) for hyponym in hyponyms.split(", ") if hyponym
    }
