# The paper's corpus, sizes, settings and five compared models. It needs the network and days on a GPU, and it
# has not been run in full. docs/parameters.md describes each setting.
extends: null
run: {name: paper}

data:
  labelled: 16nepalinews
  corpus: [Sakonii/nepalitext-language-model-dataset]
  pretrain_on_train: false

tokenizers:
  vocab_size: 24576
  variants:
    unigram: {algorithm: unigram}
    bpe: {algorithm: bpe, vocab_size: 32000}  # SloBERTa's
  stand_ins:
    wordpiece-stripped: {algorithm: wordpiece, strip_accents: true, vocab_size: 30000}
    wordpiece-cased: {algorithm: wordpiece, vocab_size: 30000}  # NorBERT's
    byte-bpe: {algorithm: byte-bpe, vocab_size: 50265}  # RoBERTa Hindi's, but with whole words
    byte-bpe-gpt2: {algorithm: byte-bpe, vocab_size: 50265, split_at_marks: true}
  compare:
    shushant-nepalibert: Shushant/nepaliBERT
    rajan-nepalibert: Rajan/NepaliBERT
    maskey-unigram: sakonii-tokenizer
    basnet-unigram: basnet-unigram
    basnet-wordpiece: basnet-wordpiece
    mbert: google-bert/bert-base-multilingual-cased
    xlm-r: FacebookAI/xlm-roberta-base

models:
  distilbert: {architecture: distilbert, layers: 6, hidden: 768, heads: 12}
  deberta: &base {architecture: deberta, layers: 12, hidden: 768, heads: 12}
  xlm-roberta: {<<: *base, architecture: xlm-roberta}
  bert: {<<: *base, architecture: bert}
  roberta: {<<: *base, architecture: roberta}
  modernbert: {<<: *base, architecture: modernbert}

feasibility:
  threshold: 4.0
  budget: {block: 512, epochs: 1, evaluations: 400}
  races:
    paper:
      distilbert: {learning_rate: 5.0e-5, batch_size: 28, mask_rates: 0.15}
      deberta: &deberta {learning_rate: 5.0e-5, batch_size: 6, mask_rates: 0.2}
      xlm-roberta: {learning_rate: 5.0e-5, batch_size: 1, mask_rates: 0.15}
    equal: {distilbert: *deberta, deberta: *deberta, xlm-roberta: *deberta}

pretraining:
  budget: {block: 512, epochs: 5, evaluations: 50}
  recipes:
    distilbert: &distilbert {learning_rate: 5.0e-5, batch_size: 28, mask_rates: [0.15, 0.15, 0.2, 0.2, 0.2]}
    deberta: *deberta

# The paper gives neither the length nor the batches. These batches fit the steps in its Table 5.
classification:
  max_words: null
  audit:
    second: {labelled: sib200-nepali, setting: {learning_rate: 3.0e-5, batch_size: 16, epochs: 10}}
  grid:
    - {learning_rate: 2.0e-5, batch_size: 8, epochs: 6}
    - {learning_rate: 3.0e-5, batch_size: 8, epochs: 6}
  models:
    deberta: {encoder: deberta}
    distilbert:
      encoder: distilbert
      grid: [{learning_rate: 2.0e-5, batch_size: 32, epochs: 6}, {learning_rate: 3.0e-5, batch_size: 32, epochs: 6}]
    shushant-nepalibert:
      encoder: Shushant/nepaliBERT
      grid: [{learning_rate: 2.0e-5, batch_size: 16, epochs: 6}, {learning_rate: 3.0e-5, batch_size: 16, epochs: 6}]
    rajan-nepalibert:
      encoder: Rajan/NepaliBERT
      grid: [{learning_rate: 2.0e-5, batch_size: 24, epochs: 6}, {learning_rate: 3.0e-5, batch_size: 24, epochs: 6}]
    xlm-r: {encoder: FacebookAI/xlm-roberta-base}

# Published sizes, each with about the compute of the paper's DistilBERT. Only the rates of `paper` and
# `roberta-hindi` are published. The others, and SloBERTa's batch, are guesses that nobody has tuned at this size.
recipes:
  budget: {block: 512, epochs: 100, max_tflop: 800000}
  words: 64
  grid: [{learning_rate: 3.0e-5, batch_size: 32, epochs: 3}, {learning_rate: 1.0e-4, batch_size: 32, epochs: 3}]
  entries:
    paper-tuned: &tuned {<<: *distilbert, model: distilbert, learning_rate: 0.0002, warmup: 0.05}
    paper: {<<: *distilbert, model: distilbert, against: paper-tuned}
    norbert:
      model: bert
      tokenizer: wordpiece-cased
      learning_rate: 0.0003
      warmup: 0.05
      block: 128
      batch_size: 768
      micro_batch: 32
      mask_rates: 0.15
      next_sentence: true
      last_phase: {share: 0.3, block: 512, batch_size: 128}
      against: paper-tuned
    sloberta:
      {model: roberta, tokenizer: bpe, learning_rate: 0.0003, warmup: 0.05, batch_size: 256, micro_batch: 32,
       mask_rates: 0.15, whole_words: true, against: paper-tuned}
    roberta-hindi:
      {model: roberta, tokenizer: byte-bpe, learning_rate: 0.0006, warmup: 0.57, block: 128, batch_size: 128,
       mask_rates: 0.15, betas: [0.9, 0.98], epsilon: 1.0e-6, weight_decay: 0.01, against: paper-tuned}
    ours:
      {model: modernbert, learning_rate: 0.0005, muon_rate: 0.001, betas: [0.9, 0.95], warmup: 0.02, decay: 0.6,
       batch_size: 64, micro_batch: 32, mask_rates: 0.3, frequency_bias: true, word_vectors: true,
       against: paper-tuned}
    flat-masks: {<<: *tuned, mask_rates: 0.18, against: paper-tuned, claim: A rising mask rate helps}
    with-repeats: {<<: *tuned, keep_repeats: true, against: paper-tuned, claim: Deduplication helps}
    with-wordpiece: {<<: *tuned, tokenizer: wordpiece-cased, against: paper-tuned}
    no-vowel-signs: {<<: *tuned, tokenizer: wordpiece-stripped, against: with-wordpiece, claim: Vowel signs matter}

# None of the settings from here on is published, or has been tuned at this size.
adaptation:
  release:
    model: {architecture: modernbert, layers: 7, hidden: 256, heads: 4}
    recipe: &ours
      {learning_rate: 0.001, muon_rate: 0.002, weight_decay: 0.05, betas: [0.9, 0.95], warmup: 0.02, decay: 0.6,
       batch_size: 128, mask_rates: 0.3, frequency_bias: true, word_vectors: true}
    budget: {block: 256, epochs: 2}
  encoders:
    xlm-r-trimmed: &trimmed
      encoder: FacebookAI/xlm-roberta-base
      adapt:
        recipe: &adapting {learning_rate: 5.0e-5, warmup: 0.05, batch_size: 32, mask_rates: 0.15}
        budget: {block: 512, epochs: 1}
    xlm-r-moved: {<<: *trimmed, vocabulary: study}
  systems:
    linear: &linear {features: {words: 1.5, spaced-words: 1.5, first: 1, last: 1, shapes: 0.5}, sizes: [300, 1000, 3000]}
    scratch: &tuned-base
      {encoder: deberta, max_words: 250, last_words: 40, seeds: 3,
       setting: &base-setting {learning_rate: 3.0e-5, batch_size: 16, epochs: 4, warmup: 0.1}}
    xlm-r: {<<: *tuned-base, encoder: FacebookAI/xlm-roberta-base}
    xlm-r-trimmed-adapted: {<<: *tuned-base, encoder: xlm-r-trimmed}
    xlm-r-moved-adapted: {<<: *tuned-base, encoder: xlm-r-moved}
    linear-refit: {<<: *linear, sizes: [], refit: true}
    scratch-refit: {<<: *tuned-base, refit: true}
    ensemble: {members: {linear-refit: 1, scratch-refit: 1}, refit: true}
  best_system: ensemble
  best_encoder: scratch-refit
  claims:
    An encoder of the language beats a multilingual one: [scratch, xlm-r]
    Adapting a multilingual encoder to the language helps: [xlm-r-trimmed-adapted, xlm-r]

tasks:
  datasets:
    danfe-ner: {path: danfe-ner, task: ner}
    ebiquity-ner: {path: ebiquity-ner, task: ner}
    crulp-pos: {path: crulp-pos, task: pos}
    nepsa: {path: nepsa, task: sentiment}
    hindi-pud: {path: ud-hindi, task: parsing}
  models:
    fasttext: {encoder: fasttext, min_steps: 1000, setting: {learning_rate: 0.01, batch_size: 32, epochs: 5}}
    bilstm: &bilstm {encoder: bilstm, min_steps: 3000, setting: {learning_rate: 0.003, batch_size: 16, epochs: 15}}
    distilbert: &learner {encoder: distilbert, min_steps: 1500, setting: *base-setting}
    deberta: &own {<<: *learner, encoder: deberta}
    mbert: &mbert {<<: *learner, encoder: google-bert/bert-base-multilingual-cased}
    xlm-r: {<<: *learner, encoder: FacebookAI/xlm-roberta-base}
  analogies:
    path: nepali-analogies
    template: "{a} बाट {b} भए {c} बाट {d} हुन्छ ।"
    models:
      {distilbert: distilbert, deberta: deberta, mbert: google-bert/bert-base-multilingual-cased,
       xlm-r: FacebookAI/xlm-roberta-base}

languages:
  entries:
    uyghur:
      script: Arabic
      code: uig
      corpus: [{path: HuggingFaceFW/fineweb-2, config: uig_Arab}]
      datasets: {uyghur-pos: {path: ud-uyghur, task: pos}, uyghur-parsing: {path: ud-uyghur, task: parsing}}
    maltese:
      script: Latin
      code: mlt
      corpus: [{path: HuggingFaceFW/fineweb-2, config: mlt_Latn}]
      datasets: {maltese-pos: {path: ud-maltese, task: pos}, maltese-parsing: {path: ud-maltese, task: parsing}}
    wolof:
      script: Latin
      code: wol
      corpus: [{path: HuggingFaceFW/fineweb-2, config: wol_Latn}]
      datasets: {wolof-pos: {path: ud-wolof, task: pos}, wolof-parsing: {path: ud-wolof, task: parsing}}
    maithili:
      script: Devanagari
      code: mai
      related: true
      corpus: [{path: HuggingFaceFW/fineweb-2, config: mai_Deva}]
      datasets: {maithili-topics: {path: sib200-maithili, task: topic}}
    bhojpuri:
      script: Devanagari
      code: bho
      related: true
      corpus: [{path: HuggingFaceFW/fineweb-2, config: bho_Deva}]
      datasets: {bhojpuri-topics: {path: sib200-bhojpuri, task: topic}, bhojpuri-pos: {path: bhojpuri-pos, task: pos}}
    nepali: {script: Devanagari, code: nep, seen: true, datasets: {nepali-pos: {path: crulp-pos, task: pos}}}
  baseline: *bilstm
  multilingual: *mbert
  own: {<<: *learner, encoder: released, setting: {learning_rate: 0.0005, batch_size: 16, epochs: 5, warmup: 0.1}}
  scratch:
    vocab_size: 16000
    model: {architecture: modernbert, layers: 6, hidden: 384, heads: 6}
    recipe: *ours
    budget: {block: 128, epochs: 20, max_tokens: 500000000}
  adapt: {recipe: *adapting, budget: {block: 128, epochs: 10, max_tokens: 100000000}}
