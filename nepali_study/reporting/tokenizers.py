"""The exhibits of `02_tokenizers`."""

import unicodedata
from typing import Any

import pandas as pd

from nepali_study.reporting import style
from nepali_study.reporting.exhibits import OURS, PUBLISHED, THEIRS, Plot, Table, group, span
from nepali_study.study import Study

NOTEBOOK = "02_tokenizers"


def _measured(study: Study) -> dict[str, dict[str, Any]]:
    """Results by the name that tables show, such as `bpe (ours)`."""
    labels = {"ours": "{} (ours)", "stand-in": "{} (stand-in)", "other": "{}"}
    found = group(study, NOTEBOOK, "measure/").items()
    return {labels[name.split("/")[0]].format(name.split("/")[1]): record.results for name, record in found}


def variants(study: Study) -> Table:
    rows = [
        {
            "Variant": name,
            "Pieces": record.results["pieces"],
            "Dev tokens per word": record.results["dev_tokens_per_word"],
            "Dev texts": record.results["dev_texts"],
            "Same ids as SentencePiece": record.results["same_ids_as_sentencepiece"],
            "Decoded unchanged": record.results["decoded_unchanged"],
            "Used": "yes" if record.kept else "",
        }
        for name, record in group(study, NOTEBOOK, "train/").items()
    ]
    caption = "Our SentencePiece models on the dev texts, as stock AutoTokenizer reloads them."
    return Table("tokenizer_variants", caption, pd.DataFrame(rows), {"Dev tokens per word": ".3f"})


def table1(study: Study) -> Table:
    def characters(text: str) -> str:
        # A dotted circle carries a mark that has no letter before it.
        return " + ".join("◌" * unicodedata.category(c).startswith("M") + c for c in text)

    rows = [
        {
            "Tokenizer": name,
            "Input": word["text"],
            "Tokens": " ".join(word["tokens"]),
            "Decoded": word["decoded"],
            "Characters left": characters(word["decoded"]),
            "Unchanged": "yes" if word["decoded"] == word["text"] else "no",
        }
        for name, results in _measured(study).items()
        for word in results["examples"][:1]
    ]
    return Table("table1_vowel_signs", "Table 1. What each tokenizer leaves of one word.", pd.DataFrame(rows))


def table2(study: Study) -> Table:
    examples = {name: results["examples"][-1] for name, results in _measured(study).items()}
    rows = [[OURS, name, " ".join(example["tokens"])] for name, example in examples.items()]
    sentence = next(iter(examples.values()))["text"]
    if sentence == PUBLISHED["sentence"]:
        rows += [[THEIRS, name, tokens] for name, tokens in PUBLISHED["table2"].items()]
    data = pd.DataFrame(rows, columns=["Source", "Tokenizer", "Tokens"])
    caption = (
        f"Table 2. The tokens of “{sentence}”. The stand-ins are trained on our corpus: WordPiece with "
        "accent stripping as in nepaliBERT, and without it as in NepaliBERT. Byte-level pieces are shown as "
        "they are stored, with a Latin sign for each byte."
    )
    return Table("table2_tokens", caption, data.assign(Count=data.Tokens.str.split().str.len()))


def boundaries(study: Study) -> Plot:
    data = table2(study).data.query("Source == @OURS and not Tokens.str.contains('Ġ')")[
        ["Tokenizer", "Tokens"]
    ]
    figure, [[axes]] = style.panels(1, 1, style.PAGE, 0.2 + 0.24 * len(data))
    axes.set(yticks=range(len(data)), yticklabels=data.Tokenizer, xticks=[], ylim=(len(data) - 0.5, -0.5))
    axes.grid(False)
    for row, tokens in enumerate(data.Tokens):
        last = axes.text(0, row, " ", va="center")
        for number, token in enumerate(tokens.split()):
            box = {
                "boxstyle": "square,pad=0.1",
                "linewidth": 0,
                "facecolor": ["#bfe1f5", "#f7cf8b"][number % 2],
            }
            place = {"xycoords": (last, "data"), "xytext": (3, 0), "textcoords": "offset points"}
            piece = token.removeprefix("##").replace("▁", "_")
            last = axes.annotate(piece, (1, row + 0.15), size=7.5, bbox=box, in_layout=False, **place)
    return Plot(
        "token_boundaries",
        "The same tokens in alternating colours, without the byte-level ones.",
        data,
        figure,
    )


def comparison(study: Study) -> Table:
    rows = [
        {
            "Tokenizer": name,
            "Pieces": results["pieces"],
            "Tokens per word": results["tokens_per_word"],
            "95% interval": span(results["interval"], ".3f"),
            "Unknown": results["unknown_rate"],
            "Words altered": results["words_altered"],
            "Words merged": results["distinct_words_merged"],
            "Syllable splits": results["syllable_splits_per_word"],
            "Words per second": results["words_per_second"],
        }
        for name, results in _measured(study).items()
    ]
    caption = (
        "Tokenizers on the test texts. A word is altered if it does not decode to itself, and merged if it "
        "has another word's ids. Syllable splits are token boundaries inside a grapheme cluster, per word."
    )
    specs = {"Tokens per word": ".3f", "Unknown": ".3%", "Words altered": ".2%", "Syllable splits": ".3f"}
    return Table("tokenizers", caption, pd.DataFrame(rows), specs)


def tokens_per_word(study: Study) -> Plot:
    data = comparison(study).data.sort_values("Tokens per word")[["Tokenizer", "Tokens per word"]]
    figure, [[axes]] = style.panels(1, 1, style.PAGE * 0.7, 0.7 + 0.17 * len(data))
    colours = ["C0" if name.endswith("(ours)") else style.GREY for name in data.Tokenizer]
    bars = axes.barh(data.Tokenizer, data["Tokens per word"], color=colours)
    axes.bar_label(bars, fmt="%.3f", padding=2, fontsize=6)
    axes.set(xlabel="Tokens per word", xlim=(0, 1.15 * data["Tokens per word"].max()))
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    return Plot("tokens_per_word", "Tokens per word on the test texts. Fewer is better.", data, figure)
