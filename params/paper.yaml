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
