# Every notebook in a few minutes, offline, on a small model-written sample. The results mean nothing.
# docs/parameters.md describes each setting.
extends: null
run: {name: demo}

data:
  labelled: demo-articles
  corpus: [demo-corpus]
  dev_share: 0.15
  test_share: 0.2

tokenizers:
  vocab_size: 1000
  variants:
    unigram: {algorithm: unigram}
    bpe: {algorithm: bpe, split_by_script: false}
  stand_ins:
    wordpiece-stripped: {algorithm: wordpiece, strip_accents: true}
    wordpiece-cased: {algorithm: wordpiece}
    byte-bpe: {algorithm: byte-bpe}
    byte-bpe-gpt2: {algorithm: byte-bpe, split_at_marks: true}

models:
  distilbert: {architecture: distilbert, layers: 1, hidden: 64, heads: 2}
  deberta: {architecture: deberta, layers: 2, hidden: 64, heads: 2}
  xlm-roberta: {architecture: xlm-roberta, layers: 2, hidden: 64, heads: 2}
  bert: {architecture: bert, layers: 1, hidden: 64, heads: 2}
  roberta: {architecture: roberta, layers: 1, hidden: 64, heads: 2}
  modernbert: {architecture: modernbert, layers: 2, hidden: 64, heads: 2}

feasibility:
  threshold: 6.4
  budget: {block: 32, max_tokens: 10000, evaluations: 10, eval_blocks: 32}
  races:
    paper:
      distilbert: {learning_rate: 0.003, batch_size: 28, mask_rates: 0.15}
      deberta: {learning_rate: 0.003, batch_size: 6, mask_rates: 0.2}
      xlm-roberta: {learning_rate: 0.003, batch_size: 1, mask_rates: 0.15}
    equal:
      distilbert: &equal {learning_rate: 0.003, batch_size: 6, mask_rates: 0.2}
      deberta: *equal
      xlm-roberta: *equal

pretraining:
  budget: {block: 32, epochs: 5, evaluations: 10, eval_blocks: 32}
  recipes:
    distilbert: {learning_rate: 0.002, batch_size: 28, mask_rates: [0.15, 0.15, 0.2, 0.2, 0.2]}
    deberta: {learning_rate: 0.002, batch_size: 16, mask_rates: 0.2}
    # Stands in for the hub's XLM-R, which an offline run cannot have.
    xlm-roberta: {learning_rate: 0.002, batch_size: 16, mask_rates: 0.15}

classification:
  max_words: 16
  last_words: 4
  audit:
    first: 20
    last: 10
    second: {labelled: demo-sentiment, setting: {learning_rate: 2.0e-3, batch_size: 16, epochs: 2}}
  grid:
    - {learning_rate: 2.0e-5, batch_size: 16, epochs: 3}
    - {learning_rate: 2.0e-3, batch_size: 16, epochs: 10}
  models:
    distilbert: {encoder: distilbert}
    deberta: {encoder: deberta}
    distilbert-no-pretraining: {encoder: distilbert, pretrained: false}
    xlm-r-stand-in: {encoder: xlm-roberta, layers: 1}

recipes:
  budget: {block: 32, max_tflop: 0.01, evaluations: 2, eval_blocks: 16}
  words: 12
  grid: [{learning_rate: 2.0e-3, batch_size: 16, epochs: 3}]
  entries:
    paper: &paper
      {model: distilbert, tokenizer: unigram, learning_rate: 0.002, batch_size: 16, mask_rates: [0.15, 0.2]}
    norbert:
      {model: bert, tokenizer: wordpiece-cased, learning_rate: 0.002, batch_size: 16, mask_rates: 0.15,
       next_sentence: true, last_phase: {share: 0.3, block: 64, batch_size: 8}}
    sloberta:
      {model: roberta, tokenizer: bpe, learning_rate: 0.002, batch_size: 16, mask_rates: 0.15, whole_words: true}
    roberta-hindi:
      {model: roberta, tokenizer: byte-bpe, learning_rate: 0.002, batch_size: 16, mask_rates: 0.15,
       betas: [0.9, 0.98], epsilon: 1.0e-6, weight_decay: 0.01, warmup: 0.57}
    ours: &ours
      {model: modernbert, learning_rate: 0.002, muon_rate: 0.01, decay: 0.6, batch_size: 16, first_batch_size: 8,
       mask_rates: [0.3, 0.2], frequency_bias: true, word_vectors: true}
    ours-without-muon: {<<: *ours, muon_rate: null, against: ours}
    flat-mask-rate: {<<: *paper, mask_rates: 0.175, against: paper, claim: A rising mask rate helps}
    with-repeats: {<<: *ours, keep_repeats: true, against: ours, claim: Deduplication helps}
    without-vowel-signs: {<<: *ours, tokenizer: wordpiece-stripped, against: ours, claim: Vowel signs matter}

# The demo's own xlm-roberta stands in for a multilingual model here too.
adaptation:
  release:
    model: &tiny {architecture: modernbert, layers: 2, hidden: 64, heads: 2}
    recipe: {learning_rate: 0.002, batch_size: 16, mask_rates: 0.3, frequency_bias: true, word_vectors: true}
    budget: {block: 32, epochs: 3, evaluations: 3, eval_blocks: 16}
  encoders:
    trimmed:
      encoder: xlm-roberta
      layers: 1
      adapt: &adapt
        recipe: {learning_rate: 0.001, batch_size: 8, mask_rates: 0.2}
        budget: {block: 32, max_tokens: 2000, evaluations: 1, eval_blocks: 4}
    moved: {encoder: xlm-roberta, vocabulary: study}
  frozen:
    released: {encoder: released, max_words: 16, last_words: 4}
  systems:
    linear: {features: {words: 2, first: 1, last: 1}, sizes: [30]}
    ridge: {features: {words: 2, first: 1, last: 1}, frozen: [released], sizes: [30]}
    scratch: &scratch
      encoder: released
      max_words: 16
      last_words: 4
      setting: {learning_rate: 2.0e-3, batch_size: 16, epochs: 4, smoothing: 0.1}
    student: {<<: *scratch, teacher: ridge, seeds: 2}
    direct: {<<: *scratch, encoder: xlm-roberta, layers: 1}
    adapted: {<<: *scratch, encoder: trimmed}
    moved: {<<: *scratch, encoder: moved}
    linear-refit: {features: {words: 2, first: 1, last: 1}, refit: true}
    scratch-refit: {<<: *scratch, refit: true}
    ensemble: {members: {linear-refit: 1, scratch-refit: 1}, refit: true}
  best_system: ensemble
  best_encoder: scratch-refit

tasks:
  datasets:
    entities: {path: demo-entities, task: ner}
    tags: {path: demo-treebank, task: pos}
    trees: {path: demo-treebank, task: parsing}
    sentiment: {path: demo-sentiment, task: sentiment}
  vectors: &vectors {size: 32, epochs: 2}
  models:
    fasttext: {encoder: fasttext, setting: &quick {learning_rate: 0.005, batch_size: 16, epochs: 6}}
    bilstm: &bilstm {encoder: bilstm, setting: *quick}
    released: &released {encoder: released, setting: *quick}
    xlm-r-stand-in: &multilingual {encoder: xlm-roberta, layers: 1, setting: *quick}
  analogies:
    path: nepali-analogies
    template: "{a} बाट {b} भए {c} बाट {d} हुन्छ ।"
    models: {released: released}

languages:
  entries:
    maithili:
      script: Devanagari
      code: mai
      related: true
      datasets: {maithili-tags: {path: demo-maithili, task: pos}}
  vectors: *vectors
  baseline: *bilstm
  multilingual: *multilingual
  own: *released
  scratch: {<<: *adapt, model: *tiny, vocab_size: 500}
  adapt: *adapt
