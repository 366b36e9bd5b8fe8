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

# A third of the paper's depth, and a sixth of its width.
models:
  distilbert: {architecture: distilbert, layers: 2, hidden: 128, heads: 2}
  deberta: {architecture: deberta, layers: 4, hidden: 128, heads: 2}
  xlm-roberta: {architecture: xlm-roberta, layers: 4, hidden: 128, heads: 2}

# Small models in short runs need far higher rates than the paper's 5e-5.
feasibility:
  threshold: 8.9
  budget: {block: 128, max_tokens: 400000, evaluations: 25, eval_blocks: 64}
  races:
    paper:
      distilbert: {learning_rate: 0.001, warmup: 0.05, batch_size: 28, mask_rates: 0.15}
      deberta: {learning_rate: 0.001, warmup: 0.05, batch_size: 6, mask_rates: 0.2}
      xlm-roberta: {learning_rate: 0.001, warmup: 0.05, batch_size: 1, mask_rates: 0.15}
    equal:
      distilbert: &equal {learning_rate: 0.001, warmup: 0.05, batch_size: 6, mask_rates: 0.2}
      deberta: *equal
      xlm-roberta: *equal

pretraining:
  budget: {block: 128, max_tokens: 2000000, evaluations: 15, eval_blocks: 128}
  recipes:
    distilbert: {learning_rate: 0.002, warmup: 0.05, batch_size: 28, mask_rates: [0.15, 0.15, 0.2, 0.2, 0.2]}
    deberta: {learning_rate: 0.001, warmup: 0.05, batch_size: 6, mask_rates: 0.2}

classification:
  max_words: 40
  grid:
    - {learning_rate: 2.0e-5, batch_size: 32, epochs: 2}
    - {learning_rate: 3.0e-5, batch_size: 32, epochs: 2}
    - {learning_rate: 1.0e-3, batch_size: 32, epochs: 3, warmup: 0.1}
  models:
    distilbert: {encoder: distilbert}
    deberta: {encoder: deberta}
    distilbert-no-pretraining: {encoder: distilbert, pretrained: false}
    xlm-r-first-2-layers:
      encoder: FacebookAI/xlm-roberta-base
      layers: 2
      grid:
        - {learning_rate: 2.0e-4, batch_size: 32, epochs: 1, warmup: 0.1}

recipes:
  budget: {block: 128, max_tflop: 10}
  words: 32
  grid: [{learning_rate: 1.0e-3, batch_size: 32, epochs: 1}]
  entries:
    paper-tuned: {model: distilbert, learning_rate: 0.0005, warmup: 0.05, batch_size: 28, mask_rates: [0.15, 0.15, 0.2, 0.2, 0.2]}
