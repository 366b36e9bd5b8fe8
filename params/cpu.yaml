# The paper's study on real data, scaled down for two CPU cores. docs/parameters.md describes each setting.
extends: null
run: {name: cpu, device: cpu}

data:
  labelled: 16nepalinews
  corpus: [business-news, nagarik-setopati]

tokenizers:
  vocab_size: 24576
  variants:
    unigram: {algorithm: unigram}  # the paper's
    bpe: {algorithm: bpe}
    bpe-joined: {algorithm: bpe, split_by_script: false}
    bpe-joined-weighted: {algorithm: bpe, split_by_script: false, train_weight: 4}
  stand_ins:
    wordpiece-stripped: {algorithm: wordpiece, strip_accents: true}
    wordpiece-cased: {algorithm: wordpiece}
    byte-bpe: {algorithm: byte-bpe}
    byte-bpe-gpt2: {algorithm: byte-bpe, split_at_marks: true}
  compare:
    maskey-unigram: sakonii-tokenizer
    basnet-unigram: basnet-unigram
    basnet-wordpiece: basnet-wordpiece
    mbert: google-bert/bert-base-multilingual-cased
    xlm-r: FacebookAI/xlm-roberta-base

models:
  # Half the paper's depth, and a quarter of its width.
  distilbert: {architecture: distilbert, layers: 3, hidden: 192, heads: 3}
  deberta: {architecture: deberta, layers: 6, hidden: 192, heads: 3}
  xlm-roberta: {architecture: xlm-roberta, layers: 6, hidden: 192, heads: 3}
  modernbert: {architecture: modernbert, layers: 3, hidden: 192, heads: 3}
  # One size for every recipe of notebook 6.
  distilbert-mini: {architecture: distilbert, layers: 2, hidden: 128, heads: 2}
  bert-mini: {architecture: bert, layers: 2, hidden: 128, heads: 2}
  roberta-mini: {architecture: roberta, layers: 2, hidden: 128, heads: 2}
  modernbert-mini: {architecture: modernbert, layers: 2, hidden: 128, heads: 2}

# Small models in short runs need higher rates than the paper's 5e-5.
feasibility:
  threshold: 8.7
  budget: {block: 128, max_tokens: 700000, evaluations: 28, eval_blocks: 96}
  races:
    paper:
      distilbert: {learning_rate: 0.0005, warmup: 0.05, batch_size: 28, mask_rates: 0.15}
      deberta: {learning_rate: 0.0005, warmup: 0.05, batch_size: 6, mask_rates: 0.2}
      xlm-roberta: {learning_rate: 0.0005, warmup: 0.05, batch_size: 1, mask_rates: 0.15}
    equal:
      distilbert: &equal {learning_rate: 0.0005, warmup: 0.05, batch_size: 6, mask_rates: 0.2}
      deberta: *equal
      xlm-roberta: *equal

pretraining:
  budget: {block: 128, max_tokens: 5000000, evaluations: 15, eval_blocks: 128}
  recipes:
    distilbert: {learning_rate: 0.0005, warmup: 0.1, batch_size: 28, mask_rates: [0.15, 0.15, 0.2, 0.2, 0.2]}
    deberta: {learning_rate: 0.0005, warmup: 0.1, batch_size: 6, mask_rates: 0.2}
    modernbert: &our-recipe  # not in the paper: our recipe from notebook 6
      learning_rate: 0.0015
      muon_rate: 0.007
      betas: [0.9, 0.95]
      warmup: 0.02
      decay: 0.6
      batch_size: 16
      mask_rates: 0.3
      frequency_bias: true
      word_vectors: true

classification:
  max_words: 40
  last_words: 16
  audit:
    second: {labelled: sib200-nepali, setting: {learning_rate: 3.0e-4, batch_size: 16, epochs: 6, warmup: 0.1}}
  grid:
    - {learning_rate: 2.0e-5, batch_size: 32, epochs: 2}
    - {learning_rate: 3.0e-5, batch_size: 32, epochs: 2}
    - &fast {learning_rate: 5.0e-4, batch_size: 32, epochs: 3, warmup: 0.1}
  models:
    distilbert: {encoder: distilbert}
    deberta: {encoder: deberta}
    modernbert: {encoder: modernbert, grid: [*fast]}
    distilbert-no-pretraining: {encoder: distilbert, pretrained: false, grid: [*fast]}
    xlm-r-first-2-layers:
      encoder: FacebookAI/xlm-roberta-base
      layers: 2
      grid: [{learning_rate: 2.0e-4, batch_size: 32, epochs: 1, warmup: 0.1}]

recipes:
  budget: {block: 128, max_tflop: 10, evaluations: 4, eval_blocks: 32}
  words: 32
  grid: [{learning_rate: 1.0e-3, batch_size: 32, epochs: 1, warmup: 0.1}]
  entries:
    paper-tuned: &paper
      model: distilbert-mini
      tokenizer: unigram
      learning_rate: 0.0005
      warmup: 0.05
      batch_size: 28
      mask_rates: [0.15, 0.15, 0.2, 0.2, 0.2]
    paper: {<<: *paper, learning_rate: 5.0e-5, warmup: 0, against: paper-tuned}
    norbert:
      <<: *paper
      model: bert-mini
      tokenizer: wordpiece-cased
      mask_rates: 0.15
      next_sentence: true
      last_phase: {share: 0.3, block: 512, batch_size: 5}
      against: paper-tuned
    sloberta:
      {<<: *paper, model: roberta-mini, tokenizer: bpe, mask_rates: 0.15, whole_words: true, against: paper-tuned}
    roberta-hindi:
      <<: *paper
      model: roberta-mini
      tokenizer: byte-bpe
      mask_rates: 0.15
      learning_rate: 0.0006
      betas: [0.9, 0.98]
      epsilon: 1.0e-6
      weight_decay: 0.01
      warmup: 0.57
      against: paper-tuned
    ours: &ours {<<: *our-recipe, model: modernbert-mini, block: 64, batch_size: 32, against: paper-tuned}
    # Ours, with one thing changed.
    no-word-vectors: {<<: *ours, word_vectors: false, against: ours}
    no-frequency-bias: {<<: *ours, frequency_bias: false, against: ours}
    no-muon: {<<: *ours, muon_rate: null, learning_rate: 0.004, against: ours}
    no-modernbert: {<<: *ours, model: roberta-mini, dropout: 0, against: ours}
    no-stable-rate: {<<: *ours, decay: 1, against: ours}
    with-dropout: {<<: *ours, dropout: 0.1, against: ours}
    with-growing-batch: {<<: *ours, first_batch_size: 8, batch_size: 48, against: ours}
    with-falling-masks: {<<: *ours, mask_rates: [0.4, 0.3, 0.2], against: ours}
    with-papers-masks: {<<: *ours, mask_rates: [0.15, 0.15, 0.2, 0.2, 0.2], against: ours}
    # The paper's claims, on our recipe: with the paper's, a model has barely begun to learn by now.
    flat-masks: {<<: *ours, mask_rates: 0.18, against: with-papers-masks, claim: A rising mask rate helps}
    with-repeats: {<<: *ours, keep_repeats: true, against: ours, claim: Deduplication helps}
    with-wordpiece: {<<: *ours, tokenizer: wordpiece-cased, against: ours}
    no-vowel-signs:
      {<<: *ours, tokenizer: wordpiece-stripped, against: with-wordpiece, claim: Vowel signs matter}

adaptation:
  release:
    model: {architecture: modernbert, layers: 4, hidden: 256, heads: 4}
    recipe:
      <<: *our-recipe
      learning_rate: 0.0012
      muon_rate: 0.004
      weight_decay: 0.05
      batch_size: 32
      last_phase: {share: 0.1, block: 256, batch_size: 16}
    budget: {block: 128, max_tokens: 30000000, evaluations: 15, eval_blocks: 128}
  encoders:
    xlm-r-trimmed: &trimmed
      encoder: FacebookAI/xlm-roberta-base
      layers: 2
      adapt:
        recipe: {learning_rate: 0.0003, warmup: 0.1, batch_size: 16, mask_rates: 0.2}
        budget: {block: 64, max_tokens: 300000, evaluations: 2, eval_blocks: 16}
    xlm-r-moved: {<<: *trimmed, vocabulary: study}
  frozen:
    released: {encoder: released, max_words: 200, last_words: 40}
    xlm-r-4-layers: {encoder: FacebookAI/xlm-roberta-base, layers: 4, max_words: 70, last_words: 16}
  systems:
    linear: &linear {features: {words: 1.5, spaced-words: 1.5, first: 1, last: 1, shapes: 0.5}, sizes: [300, 1000, 3000]}
    ridge-released: {<<: *linear, frozen: [released], sizes: []}
    ridge: &ridge {<<: *linear, frozen: [released, xlm-r-4-layers]}
    # The ways to get an encoder, compared on short inputs for one epoch.
    scratch: &short
      encoder: released
      max_words: 24
      last_words: 8
      setting: &tuning {learning_rate: 0.001, muon_rate: 0.0007, batch_size: 32, epochs: 1, warmup: 0.1, smoothing: 0.1}
      seeds: 3
      sizes: [300, 1000, 3000]
    scratch-student: {<<: *short, teacher: linear, seeds: 1, sizes: []}
    xlm-r-2-layers: &direct
      encoder: FacebookAI/xlm-roberta-base
      layers: 2
      max_words: 24
      last_words: 8
      setting: {learning_rate: 0.0003, batch_size: 16, epochs: 1, warmup: 0.1}
    xlm-r-2-trimmed-adapted: {<<: *direct, encoder: xlm-r-trimmed}
    xlm-r-2-moved-adapted: {<<: *direct, encoder: xlm-r-moved}
    xlm-r-whole-short-input:
      encoder: FacebookAI/xlm-roberta-base
      max_words: 12
      last_words: 4
      setting: {learning_rate: 5.0e-5, batch_size: 32, epochs: 1, warmup: 0.1}
    # Trained on train and dev.
    linear-refit: {<<: *linear, sizes: [], refit: true}
    scratch-long: &long {encoder: released, max_words: 140, last_words: 30, setting: {<<: *tuning, epochs: 2}, refit: true}
    scratch-long-student: {<<: *long, teacher: linear-refit}
    ensemble: {members: {linear-refit: 2, scratch-long: 1, scratch-long-student: 1}, refit: true}
    # The final systems.
    ridge-refit: {<<: *ridge, sizes: [], refit: true}
    ridge-student: {<<: *long, max_words: 200, last_words: 40, teacher: ridge-refit}
  best_system: ridge-refit
  best_encoder: ridge-student
  claims:
    An encoder of the language beats a multilingual one: [scratch, xlm-r-2-layers]
    Adapting a multilingual encoder to the language helps: [xlm-r-2-trimmed-adapted, xlm-r-2-layers]

# The multilingual models keep two layers of twelve, but for XLM-R on DanfeNER and both on the analogies.
tasks:
  datasets:
    danfe-ner: {path: danfe-ner, task: ner}
    ebiquity-ner: {path: ebiquity-ner, task: ner}
    crulp-pos: {path: crulp-pos, task: pos}
    nepsa: {path: nepsa, task: sentiment}
    hindi-pud: {path: ud-hindi, task: parsing}  # Nepali has no treebank to train on
  vectors: {epochs: 2}
  models:
    fasttext: {encoder: fasttext, min_steps: 600, setting: {learning_rate: 0.01, batch_size: 32, epochs: 4}}
    bilstm: &bilstm
      {encoder: bilstm, min_steps: 400, setting: {learning_rate: 0.005, batch_size: 16, epochs: 3, warmup: 0.05}}
    distilbert: &small
      encoder: distilbert
      min_steps: 400
      setting: {learning_rate: 0.001, batch_size: 16, epochs: 3, warmup: 0.1}
    deberta: {<<: *small, encoder: deberta}
    released: &released {<<: *small, encoder: released}
    mbert: &mbert
      encoder: google-bert/bert-base-multilingual-cased
      layers: 2
      min_steps: 250
      setting: {learning_rate: 0.0003, batch_size: 16, epochs: 1, warmup: 0.1}
    xlm-r: {<<: *mbert, encoder: FacebookAI/xlm-roberta-base}
    xlm-r-whole:
      encoder: FacebookAI/xlm-roberta-base
      only: [danfe-ner]
      setting: {learning_rate: 5.0e-5, batch_size: 16, epochs: 4, warmup: 0.1}
  analogies:
    path: nepali-analogies
    template: "{a} बाट {b} भए {c} बाट {d} हुन्छ ।"
    models:
      distilbert: distilbert
      deberta: deberta
      released: released
      mbert-whole: google-bert/bert-base-multilingual-cased
      xlm-r-whole: FacebookAI/xlm-roberta-base

languages:
  entries:
    uyghur:
      script: Arabic
      code: uig
      corpus: [{path: sib200-uyghur, pattern: train.tsv}]
      datasets: {uyghur-pos: {path: ud-uyghur, task: pos}}
    maithili:
      script: Devanagari
      code: mai
      related: true
      corpus: [maithili-mt]
      datasets: {maithili-topics: {path: sib200-maithili, task: topic}}
    bhojpuri:
      script: Devanagari
      code: bho
      related: true
      corpus: [vardial-bhojpuri]
      datasets:
        bhojpuri-topics: {path: sib200-bhojpuri, task: topic}
        bhojpuri-pos: {path: bhojpuri-pos, task: pos, max_train: 800}
    nepali:
      script: Devanagari
      code: nep
      seen: true
      datasets: {nepali-pos: {path: crulp-pos, task: pos, max_train: 600}}
  baseline: {<<: *bilstm, min_steps: 300}
  multilingual: {<<: *mbert, min_steps: 130}
  whole:
    encoder: google-bert/bert-base-multilingual-cased
    only: [uyghur-pos]
    setting: {learning_rate: 1.0e-4, batch_size: 16, epochs: 3, warmup: 0.1}
  own:
    <<: *released
    min_steps: 200
    also: [{learning_rate: 0.0005, muon_rate: 0.001, batch_size: 16, epochs: 3, warmup: 0.1}]
  scratch:
    vocab_size: 3000
    model: {architecture: modernbert, layers: 2, hidden: 128, heads: 2}
    recipe: *our-recipe
    budget: {block: 64, epochs: 10, max_tokens: 500000, evaluations: 2, eval_blocks: 16}
  adapt:
    recipe: {learning_rate: 0.0002, warmup: 0.1, batch_size: 16, mask_rates: 0.2}
    budget: {block: 64, max_tokens: 500000, evaluations: 1, eval_blocks: 8}
