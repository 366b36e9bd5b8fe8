"""Our tokenizers, as stock `AutoTokenizer` reloads them, against SentencePiece itself."""

from collections import Counter

import pytest
import sentencepiece
from hypothesis import example, given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from nepali_study.data import corpus
from nepali_study.data.corpus import documents
from nepali_study.data.text import normalise
from nepali_study.params import StandIn, Variant
from nepali_study.tokenization import packing, saving, words
from nepali_study.tokenization.measures import measure_tokenizer
from nepali_study.tokenization.stand_ins import train_stand_in
from nepali_study.tokenization.training import SPECIAL, train_sentencepiece
from nepali_study.training.masking import word_starts

PARTS = [
    "नेपाल",
    "को",
    "गर्\u200dयो",
    "\u200c",
    "्",
    "ि",
    "\u0958",
    " ",
    "\n",
    "\ufeff",
    "।",
    "२०",
    "Aé",
    "🙂",
    "▁",
    "<0x41>",
]
TEXTS = st.lists(st.sampled_from(PARTS) | st.characters(exclude_categories=["Cs", "Cn"])).map("".join)


@pytest.fixture(
    scope="module", params=[{}, {"algorithm": "bpe"}, {"algorithm": "bpe", "split_by_script": False}]
)
def pair(request, run_job, sample):
    common = {"words": sample.words, "articles": sample.articles, "vocab_size": 1000}
    _, folder = run_job(train_sentencepiece, variant=Variant(**request.param), **common)
    reference = sentencepiece.SentencePieceProcessor(str(folder.path / "sentencepiece.model"))
    return AutoTokenizer.from_pretrained(folder.path), reference


@given(text=TEXTS.map(normalise))
@example(text="फ्लु फल गर्\u200dयो श्रीमान्\u200cको COVID-19 🇳🇵")
def test_lossless_and_the_same_ids_as_sentencepiece(pair, text):
    tokenizer, reference = pair
    ids = tokenizer.encode(text, add_special_tokens=False)
    assert ids == reference.encode(text)
    assert tokenizer.decode(ids) == text
    assert tokenizer.unk_token_id not in ids


@given(text=TEXTS)
def test_raw_text_gets_the_ids_of_normalised_text(pair, text):
    assert pair[0].encode(text) == pair[0].encode(normalise(text))


def test_one_letter_in_two_encodings(pair):
    tokenizer, reference = pair
    forms = ["\u0958लम", "\u0915\u093cलम"]
    found = [*reference.encode(forms), *tokenizer(forms, add_special_tokens=False).input_ids]
    assert found == [found[0]] * 4


def test_no_stray_token_stands_beside_the_mask(pair):
    tokenizer, reference = pair
    assert tokenizer.encode("म घर <mask> ।") == [0, *reference.encode("म घर"), 4, *reference.encode("।"), 2]


@pytest.fixture(scope="module")
def stand_in(run_job, sample):
    return lambda **kind: run_job(train_stand_in, words=sample.words, kind=StandIn(**kind), vocab_size=1000)[
        1
    ]


def test_stripping_accents_turns_flu_into_fruit(run_job, sample, stand_in):
    def measure(tokenizer):
        return run_job(measure_tokenizer, tokenizer=tokenizer, articles=sample.articles, examples=["फ्लु"])[0]

    stripped, ours = measure(stand_in(algorithm="wordpiece", strip_accents=True)), measure(sample.tokenizer)
    assert (stripped["examples"][0]["decoded"], ours["examples"][0]["decoded"]) == ("फल", "फ्लु")
    assert stripped["words_altered"] > 0.3 and stripped["distinct_words_merged"] > 0
    assert ours["words_altered"] == ours["distinct_words_merged"] == ours["unknown_rate"] == 0


@pytest.mark.parametrize(("kind", "parts"), [({}, 1), ({"split_at_marks": True}, 6)])
def test_only_gpt2s_pattern_breaks_a_word_at_its_vowel_signs(stand_in, kind, parts):
    backend = saving.backend(stand_in(algorithm="byte-bpe", **kind).path)
    assert len(backend.pre_tokenizer.pre_tokenize_str("नेपाली")) == parts
    assert backend.decode(backend.encode("गर्\u200dयो 🙂 ।").ids) == "गर्\u200dयो 🙂 ।"


@pytest.mark.parametrize(
    "kind", [{"algorithm": "wordpiece", "strip_accents": True}, {"algorithm": "byte-bpe"}]
)
def test_a_stand_in_can_pretrain(run_job, sample, stand_in, kind):
    folder = stand_in(**kind)
    tokenizer = saving.load(folder.path)
    assert tokenizer.convert_ids_to_tokens(range(5)) == list(SPECIAL.values())
    assert word_starts(tokenizer)[tokenizer.encode("सरकारले बजेट ल्यायो", add_special_tokens=False)].sum() == 3
    _, tokens = run_job(packing.pack, corpus=sample.corpus, articles=sample.articles, tokenizer=folder)
    expected = [number for ids in tokenizer(list(documents(sample.corpus))).input_ids for number in ids[1:]]
    assert packing.load(tokens, "train")[0].tolist() == expected


def test_packing_equals_tokenizing_whole_documents_when_words_are_forgotten(
    run_job, sample, tmp_path, monkeypatch
):
    monkeypatch.setattr(packing, "_MOST_WORDS", 50)
    monkeypatch.setattr(corpus, "_BATCH", 500)
    inputs = {"corpus": sample.corpus, "articles": sample.articles, "tokenizer": sample.tokenizer}
    stream, counts = packing.load(run_job(packing.pack, work=tmp_path, **inputs)[1], "train")
    expected = [
        number for ids in sample.vocabulary(list(documents(sample.corpus))).input_ids for number in ids[1:]
    ]
    assert (stream.tolist(), counts[2]) == (expected, expected.count(2))


def test_a_small_corpus_gets_the_pieces_that_it_can_fill(run_job, sample):
    common = {"words": sample.words, "articles": sample.articles, "variant": Variant()}
    results, _ = run_job(train_sentencepiece, vocab_size=24576, **common)
    assert 1000 < results["pieces"] < 24576 and results["decoded_unchanged"] == results["dev_texts"]


def test_thinning_keeps_the_proportions_within_the_size():
    counts = Counter({"नेपाल": 90_000, "a": 10_000})  # 19 and 5 bytes each
    assert words.thinned(counts, 1_760_000, 0) == counts
    assert words.thinned(counts, 176_000, 0) == pytest.approx({"नेपाल": 9000, "a": 1000}, rel=0.08)
