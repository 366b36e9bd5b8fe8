"""The schema of a parameter file. `docs/parameters.md` is generated from it."""

from typing import Annotated, Any, Literal, Self

import regex
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._-]*$")]  # also a file name, on any system
Share = Annotated[float, Field(gt=0, lt=1)]
Count = Annotated[int, Field(gt=0)]
Rate = Annotated[float, Field(gt=0)]
VocabSize = Annotated[int, Field(ge=500)]
BASELINES = ("majority", "tfidf-svm")
WORD_BASELINES = ("fasttext", "bilstm")
RELEASED = "released"
WINDOW = 512  # the most tokens that our models read


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )


class Run(Section):
    name: str = Field(pattern=r"^\w[\w. -]*$")
    """Results go to `outputs/<name>`. The command uses the parameter file's name unless the file sets one."""
    output: str | None = None
    """Another folder for the results."""
    work: str = "work"
    """The folder for caches and checkpoints. Runs can share it."""
    replace: bool = False
    """Replace results that other parameters left in the output folder."""
    seed: int = Field(42, ge=0, lt=2**32)
    """Decides splits, initial weights, data order, masks and dropout."""
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    """`auto` takes CUDA, then MPS, then the CPU."""
    precision: Literal["auto", "float32"] = "auto"
    """`auto` trains in bfloat16 or float16 where the device has it. Evaluation is always in float32."""
    compile: bool | None = None
    """Compile the layers with `torch.compile`. Default: on recent CUDA cards."""
    processes: Count = 1
    """Training processes on each node: one for each GPU. They share every batch."""
    torchrun: list[str] = []
    """torchrun's options for several nodes."""
    launcher: list[str] = []
    """The command that starts torchrun on every node, such as `[srun]`."""
    checkpoint_seconds: float = Field(120, ge=0)
    """How often training saves its state. An interruption loses at most this much."""
    log_to: Literal["tensorboard", "wandb"] | None = None
    """Also send training curves to this tracker, which you install yourself."""


class Source(Section):
    path: str
    """A name from the catalogue, a file, folder or archive, a URL, or a hub data set."""
    text_column: str | None = None
    """The column, or dotted JSON path, that holds the text. Default: found by its usual names."""
    label_column: str | None = None
    """The column that holds the class. Default: found by its usual names."""
    pattern: str | None = None
    """A glob that selects files in a folder or archive."""
    encoding: str | None = None
    """The files' encoding. Default: detected."""
    config: str | None = None
    """The configuration of a hub data set."""
    sha256: str | None = None
    """The digest that a file from a URL must have."""


def _path_alone(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


SourceOrPath = Annotated[Source, BeforeValidator(_path_alone)]


class Data(Section):
    language: str = "Nepali"
    """The language's name, for prose and captions."""
    script: str = "Devanagari"
    """The Unicode script of the language, such as `Latin` or `Arabic`."""
    labelled: SourceOrPath
    """The labelled texts to classify."""
    corpus: Annotated[list[SourceOrPath], BeforeValidator(_listed)]
    """Unlabelled text for the tokenizer and for pretraining."""
    pretrain_on_train: bool = True
    """Add the labelled training texts to the corpus."""
    dev_share: Share = 0.1
    """The share of the training texts that becomes the dev split, if the source has none."""
    test_share: Share = 0.1
    """The share of all labelled texts that becomes the test split, if the source has none."""
    min_script_share: float = Field(0.5, ge=0, le=1)
    """A corpus document with a smaller share of its letters in the script is dropped."""
    max_overlap: float = Field(0.4, gt=0, le=1)
    """A text that shares this much of its five-word runs with held-out text is a near-copy."""

    @field_validator("script")
    @classmethod
    def _known_script(cls, script: str) -> str:
        try:
            regex.compile(rf"\p{{Script={script}}}")
        except regex.error:
            raise ValueError(f"{script!r} is not a Unicode script, such as Latin or Arabic") from None
        return script


class Variant(Section):
    algorithm: Literal["unigram", "bpe"] = "unigram"
    """SentencePiece's model type. The paper's is Unigram."""
    split_by_script: bool = True
    """Never join letters, digits and punctuation in one piece (SentencePiece's default)."""
    train_weight: Count = 1
    """Count the labelled training texts this many times, which suits the vocabulary to them."""
    vocab_size: VocabSize | None = None
    """Another size, for a recipe. Such a variant does not compete to be the study's tokenizer."""


class StandIn(Section):
    algorithm: Literal["wordpiece", "byte-bpe"]
    """BERT's WordPiece or RoBERTa's byte-level BPE."""
    strip_accents: bool = False
    """For WordPiece: lower-case and drop combining marks, as uncased BERT does."""
    split_at_marks: bool = False
    """For byte-level BPE: use GPT-2's pattern, which breaks a word at every vowel sign."""
    vocab_size: VocabSize | None = None
    """Default: `tokenizers.vocab_size`."""


class Tokenizers(Section):
    vocab_size: VocabSize = 24576
    """Pieces, counting 5 special tokens and 256 bytes."""
    max_words: Count = 30_000_000
    """A larger corpus is sampled evenly down to about this many words. Unigram takes at most 236 MB of it."""
    variants: dict[Name, Variant] = Field(min_length=1)
    """SentencePiece models to train. The one with the fewest tokens on dev text is used."""
    stand_ins: dict[Name, StandIn] = {}
    """Other kinds of tokenizer to train on the same words."""
    compare: dict[Name, str] = {}
    """Other tokenizers to measure: catalogue names, hub models, folders or `tokenizer.json` files."""


class Model(Section):
    architecture: Literal["distilbert", "deberta", "xlm-roberta", "roberta", "bert", "modernbert"]
    """The transformers model type."""
    layers: Count
    """Transformer layers."""
    hidden: Count
    """Width. The feed-forward layers are four times as wide."""
    heads: Count
    """Attention heads."""

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.hidden % self.heads:
            raise ValueError(f"hidden ({self.hidden}) must be a multiple of heads ({self.heads})")
        return self


class Optimiser(Section):
    learning_rate: Rate
    """AdamW's peak rate."""
    batch_size: Count
    """Sequences per step."""
    warmup: float = Field(0, ge=0, lt=1)
    """The share of the steps over which the rate rises."""
    decay: float = Field(1, gt=0, le=1)
    """The last share of the steps, over which the rate falls linearly to zero. Before that it holds."""
    betas: tuple[Share, Share] = (0.9, 0.999)
    """AdamW's averaging factors."""
    epsilon: Rate = 1e-8
    """AdamW's epsilon."""
    muon_rate: Rate | None = None
    """Train the layers' matrices with Muon at this peak rate, which is on AdamW's scale."""
    weight_decay: float = Field(0, ge=0)
    """Applied to the layers' matrices, and not to embeddings, biases, norms or the head."""
    micro_batch: Count | None = None
    """Sequences per forward pass. A smaller one saves memory and gives the same gradient."""


class Phase(Section):
    share: Share
    """Its share of the budget."""
    block: int = Field(ge=8, le=WINDOW)
    """Tokens per sequence."""
    batch_size: Count
    """Sequences per step."""


class Recipe(Optimiser):
    mask_rates: Annotated[list[Share], BeforeValidator(_listed)] = Field(min_length=1)
    """The share of tokens to predict, in equal phases of training."""
    whole_words: bool = False
    """Mask all of a word's pieces together."""
    next_sentence: bool = False
    """Train on pairs of passages, and also predict whether the second follows the first. For `bert` only."""
    first_batch_size: Count | None = None
    """Start at this size and grow to `batch_size`."""
    last_phase: Phase | None = None
    """End with another sequence length."""
    dropout: float | None = Field(None, ge=0, lt=1)
    """Default: the architecture's own, which is 0 for ModernBERT and 0.1 for the others."""
    frequency_bias: bool = False
    """Start the output bias at the tokens' log frequencies."""
    word_vectors: bool = False
    """Start the embeddings from word vectors counted from the corpus."""


class Budget(Section):
    block: int = Field(ge=8, le=WINDOW)
    """Tokens per packed sequence."""
    epochs: Rate = 5
    """Passes over the corpus."""
    max_tokens: Count | None = None
    """Stop after this many tokens, if that comes first."""
    max_tflop: Rate | None = None
    """Stop after this many trillion floating-point operations, if that comes first."""
    evaluations: Count = 20
    """Evenly spaced measurements of the held-out loss."""
    eval_blocks: Count = 256
    """The most blocks of dev text in each measurement."""
    eval_mask_rate: Share = 0.2
    """The rate of the fixed evaluation masks."""


class Feasibility(Section):
    threshold: Rate
    """The held-out loss that ends a run."""
    budget: Budget
    """A run that spends this without reaching the threshold is reported as not reached."""
    races: dict[Name, dict[Name, Recipe]] = Field(min_length=1)
    """For each race, the recipe of each model."""


class Pretraining(Section):
    budget: Budget
    """The same for every model."""
    recipes: dict[Name, Recipe] = Field(min_length=1)
    """The models to pretrain, by their names in `models`."""
    prompts: list[Annotated[str, Field(pattern="^[^<]*<mask>[^<]*$")]] | None = None
    """Fill-mask examples, each with one `<mask>`. Default: built in for Nepali, else from dev text."""


class Setting(Optimiser):
    epochs: Count
    """Passes over the training texts."""
    smoothing: float = Field(0, ge=0, lt=1)
    """Spread this share of each text's label over all classes, which tolerates wrong labels."""


class Classifier(Section):
    encoder: str
    """A name in `pretraining.recipes`, a hub model or a local model folder."""
    pretrained: bool = True
    """`false` keeps the encoder's architecture and tokenizer, and starts from random weights."""
    layers: Count | None = None
    """Keep only the encoder's first layers."""
    grid: list[Setting] | None = Field(None, min_length=1)
    """Settings for this model, in place of `classification.grid`."""


class Second(Section):
    labelled: SourceOrPath
    """Its labelled texts."""
    setting: Setting
    """The one setting for every encoder."""


class Audit(Section):
    first: Count = 80
    """The characters at a text's start that may hold a dateline."""
    last: Count = 60
    """The characters at its end that may hold a byline."""
    second: Second | None = None
    """Another data set, to see whether the models keep their order."""


class Classification(Section):
    max_words: int | None = Field(ge=2, le=10_000)
    """Encoders read a text's first words, the same for every tokenizer. `null` fills their window."""
    last_words: int = Field(0, ge=0, le=1000)
    """Of a longer text they also read this many words from its end, unless `max_words` is `null`."""
    audit: Audit | None = None
    """Also ask what the data set measures: topics, or its sources' habits, dates and wrong labels."""
    grid: list[Setting] = Field(min_length=1)
    """The settings to try for each model."""
    models: dict[Name, Classifier] = Field(min_length=1)
    """The classifiers to fine-tune. The majority class and TF-IDF with an SVM are always added."""


class Entry(Recipe):
    model: Name
    """A name in `models`."""
    tokenizer: Name | None = None
    """A name in `tokenizers.variants` or `tokenizers.stand_ins`. Default: the study's."""
    block: int | None = Field(None, ge=8, le=WINDOW)
    """Tokens per sequence, in place of the budget's."""
    keep_repeats: bool = False
    """Train on the corpus with its repeated documents left in."""
    against: Name | None = None
    """Another entry, to give paired differences from."""
    claim: str | None = None
    """The claim that this difference tests."""

    def recipe(self) -> Recipe:
        return Recipe.model_validate(self.model_dump(include=set(Recipe.model_fields)))


class Recipes(Section):
    budget: Budget
    """The same for every entry. `max_tflop` makes their compute equal."""
    words: int = Field(ge=2, le=100)
    """The words in a passage for the masked-word loss, and in a text for fine-tuning."""
    grid: list[Setting] = Field(min_length=1)
    """The fine-tuning settings for the downstream score."""
    entries: dict[Name, Entry] = Field(min_length=1)
    """The recipes to race."""


class Release(Section):
    model: Model
    """Its architecture and size."""
    recipe: Recipe
    """How it is pretrained."""
    budget: Budget
    """How long."""


class Adapting(Section):
    recipe: Recipe
    """How the encoder goes on with masked language modelling."""
    budget: Budget
    """How long."""


class Derived(Section):
    encoder: str
    """The multilingual encoder to start from."""
    layers: Count | None = None
    """Keep only its first layers."""
    vocabulary: Literal["trimmed", "study"] = "trimmed"
    """Keep its pieces for this language, or move it onto the study's tokenizer."""
    adapt: Adapting | None = None
    """Then train it on the corpus."""


class Reading(Section):
    layers: Count | None = None
    """Keep only the encoder's first layers."""
    max_words: int = Field(40, ge=2, le=10_000)
    """The encoder reads this many words from a text's start,"""
    last_words: int = Field(16, ge=0, le=1000)
    """and this many from its end."""


class Frozen(Reading):
    encoder: str
    """An encoder, named as in a system."""


Feature = Literal["words", "spaced-words", "first", "last", "shapes"]


class System(Reading):
    features: dict[Feature, Rate] | None = Field(None, min_length=1)
    """A linear SVM: the weight of each set of TF-IDF features."""
    frozen: list[Name] = []
    """With `features`: kernel ridge regression, which also reads these entries of `adaptation.frozen`."""
    members: dict[Name, Rate] | None = Field(None, min_length=1)
    """An ensemble: the weight of each earlier system in a mean of probabilities."""
    encoder: str | None = None
    """To fine-tune: `released`, a name in `encoders` or `pretraining.recipes`, a hub model or a folder."""
    setting: Setting | None = None
    """How the encoder is fine-tuned. Its last epoch is scored."""
    teacher: Name | None = None
    """Distil an earlier system with `features`, from its cross-validated guesses."""
    teacher_share: float = Field(0.5, gt=0, le=1)
    """The teacher's share of each target. The rest is the label."""
    balance: float = Field(0, ge=0, le=1)
    """An ensemble divides by the classes' shares to this power, which favours small classes."""
    refit: bool = False
    """Train on the dev texts too. Such a system has no dev score."""
    seeds: Count = 1
    """Repeat with this many seeds, for the spread. The first is the one that is scored."""
    sizes: list[Count] = []
    """Also train on these numbers of labelled texts."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, [self.features, self.members, self.encoder])) != 1:
            raise ValueError("set exactly one of features, members and encoder")
        if bool(self.encoder) != bool(self.setting):
            raise ValueError("encoder and setting go together")
        if self.frozen and not self.features:
            raise ValueError("frozen needs features")
        if (self.members or self.teacher) and self.sizes:
            raise ValueError("an ensemble or a student cannot have sizes")
        return self


class Adaptation(Section):
    release: Release
    """The encoder that goes to `model/`. Other entries call it `released`."""
    encoders: dict[Name, Derived] = {}
    """Encoders to make from a multilingual one."""
    frozen: dict[Name, Frozen] = {}
    """Encoders whose states a system can read, without fine-tuning. For at most 25,000 texts."""
    systems: dict[Name, System] = Field(min_length=1)
    """The classifiers to train, in order."""
    best_system: Name
    """The final system. Fix it on dev results, before any test score is seen."""
    best_encoder: Name
    """The final single encoder, fixed likewise."""
    claims: dict[str, tuple[Name, Name]] = {}
    """For the closing table: claims that the first system beats the second."""

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        earlier: dict[str, System] = {}
        for name, system in self.systems.items():
            for other in filter(None, [*(system.members or {}), system.teacher]):
                if other not in earlier or earlier[other].refit != system.refit:
                    raise ValueError(f"{name!r} needs {other!r} as an earlier system with the same `refit`")
            if system.teacher and not earlier[system.teacher].features:
                raise ValueError(f"the teacher of {name!r} must be a system with features")
            if absent := set(system.frozen) - self.frozen.keys():
                raise ValueError(f"{name!r} reads {min(absent)!r}, which is not in `adaptation.frozen`")
            earlier[name] = system
        tuned = [name for name, system in earlier.items() if system.encoder]
        if self.best_system not in earlier or self.best_encoder not in tuned:
            raise ValueError("best_system must name a system, and best_encoder one with an encoder")
        if unknown := {name for pair in self.claims.values() for name in pair} - earlier.keys():
            raise ValueError(f"claims name {min(unknown)!r}, which is no system")
        return self


class TaskData(Source):
    task: Literal["ner", "pos", "parsing", "sentiment", "topic"]
    """The first three read CoNLL or CoNLL-U files, and the others any labelled texts."""
    max_train: Count | None = None
    """Train on a sample of this many sentences."""


class Learner(Section):
    encoder: str
    """`fasttext`, `bilstm`, or an encoder as in `adaptation.systems`."""
    layers: Count | None = None
    """Keep only the encoder's first layers."""
    setting: Setting
    """How it is trained."""
    also: list[Setting] = []
    """Other settings to try. On each data set, the one that is best on dev counts."""
    min_steps: int = Field(0, ge=0)
    """A small data set gets more epochs, to make this many steps."""
    only: list[Name] | None = None
    """The data sets to train it on. Default: all."""


class Vectors(Section):
    size: Count = 100
    """The width of the fastText vectors."""
    epochs: Count = 5
    """Passes of skip-gram over the corpus."""
    max_words: Count = 30_000_000
    """Read no more of the corpus than this."""


class Analogies(Section):
    path: str
    """A table with the columns `category`, `word`, `answer` and `other`, a wrong form of the word."""
    template: str = Field(pattern=r"^[^{}]*\{a\}[^{}]*\{b\}[^{}]*\{c\}[^{}]* \{d\}( [^{}]*)?$")
    """A sentence that says: `{a}` is to `{b}` as `{c}` is to `{d}`. Spaces set `{d}` apart."""
    models: dict[Name, str]
    """The encoders to ask, whole and not fine-tuned. The fastText vectors are always asked."""


class Tasks(Section):
    datasets: dict[Name, TaskData] = Field(min_length=1)
    """The data sets, each with its task."""
    vectors: Vectors = Vectors()
    """For the baselines."""
    models: dict[Name, Learner] = Field(min_length=1)
    """The models to train on each data set."""
    analogies: Analogies | None = None
    """Word analogies, asked as masked words."""


class Language(Section):
    script: str
    """Its Unicode script. Any but `Latin` is also transliterated."""
    code: str = Field(pattern="^[a-z]{3}$")
    """Its ISO 639-3 code, for the transliteration."""
    corpus: list[SourceOrPath] = []
    """Unlabelled text, beside the training sentences."""
    datasets: dict[Name, TaskData] = Field(min_length=1)
    """The data sets, each with its task."""
    seen: bool = False
    """The multilingual model was pretrained on it, so it is a control and gets no class."""
    related: bool = False
    """Also start from the study's own encoder, with and without adaptation."""


class Scratch(Release):
    vocab_size: VocabSize
    """The pieces of each language's own tokenizer."""


class Languages(Section):
    entries: dict[Name, Language] = Field(min_length=1)
    """The languages."""
    vectors: Vectors = Vectors()
    """For the baseline."""
    baseline: Learner
    """The non-contextual baseline."""
    multilingual: Learner
    """The multilingual model, fine-tuned directly and after adaptation."""
    whole: Learner | None = None
    """Where that one is cut down: the whole model, fine-tuned directly, as a check."""
    own: Learner
    """The study's encoder. The models from scratch are fine-tuned in the same way."""
    scratch: Scratch
    """The model that is pretrained on each language alone."""
    adapt: Adapting
    """Adaptation to each language."""


class Params(Section):
    run: Run
    data: Data
    tokenizers: Tokenizers
    models: dict[Name, Model]
    feasibility: Feasibility
    pretraining: Pretraining
    classification: Classification
    recipes: Recipes
    adaptation: Adaptation | None = None
    tasks: Tasks | None = None
    languages: Languages | None = None

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        for recipes in [self.pretraining.recipes, *self.feasibility.races.values()]:
            if unknown := sorted(recipes.keys() - self.models.keys()):
                raise ValueError(f"{unknown[0]!r} has a recipe but is not in `models`")
            for name, recipe in recipes.items():
                self._check_pairs(name, recipe, name)
        trained = self.tokenizers.variants | self.tokenizers.stand_ins
        if len(trained) < len(self.tokenizers.variants) + len(self.tokenizers.stand_ins):
            raise ValueError("tokenizers: a variant and a stand-in have the same name")
        if all(variant.vocab_size for variant in self.tokenizers.variants.values()):
            raise ValueError("tokenizers.variants: one of them must leave vocab_size unset")
        for name, entry in self.recipes.entries.items():
            known: dict[str, Any] = {
                "model": self.models,
                "tokenizer": trained,
                "against": self.recipes.entries,
            }
            for key, names in known.items():
                if getattr(entry, key) not in (None, *names):
                    raise ValueError(f"recipes.entries.{name}.{key} must be one of {', '.join(names)}")
            self._check_pairs(name, entry, entry.model)
        for name, classifier in self.classification.models.items():
            if name in BASELINES:
                raise ValueError(f"classification.models: the name {name!r} belongs to a baseline")
            own = self.models.get(classifier.encoder)
            if own and classifier.encoder not in self.pretraining.recipes:
                raise ValueError(f"{name!r} fine-tunes {classifier.encoder!r}, which has no recipe")
            if own and (classifier.layers or 0) > own.layers:
                raise ValueError(f"{name!r} keeps {classifier.layers} layers of a model with {own.layers}")
        if not (self.data.corpus or self.data.pretrain_on_train):
            raise ValueError("there is no text to pretrain on: set data.corpus or data.pretrain_on_train")
        return self

    def _check_pairs(self, name: str, recipe: Recipe, model: str) -> None:
        if recipe.next_sentence and self.models[model].architecture != "bert":
            raise ValueError(f"{name!r} sets next_sentence, which needs the architecture `bert`")
