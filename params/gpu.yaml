# The `cpu` profile's data with the paper's model sizes, sized for about 20 minutes of notebooks 1 to 5 on one
# H100, XLM-R aside. That is an estimate: this profile has not run on a GPU. See docs/parameters.md.
extends: cpu
run: {name: gpu, device: auto}

models:
  distilbert: {layers: 6, hidden: 768, heads: 12}
  deberta: {layers: 12, hidden: 768, heads: 12}
  xlm-roberta: {layers: 12, hidden: 768, heads: 12}
  modernbert: {layers: 12, hidden: 768, heads: 12}
  distilbert-mini: &mini {layers: 6, hidden: 384, heads: 6}
  bert-mini: *mini
  roberta-mini: *mini
  modernbert-mini: *mini

feasibility:
  threshold: 8.3
  budget: {block: 512, max_tokens: 2000000, evaluations: 40, eval_blocks: 64}
  races:
    paper: &rates
      distilbert: &rate {learning_rate: 0.0002}
      deberta: *rate
      xlm-roberta: *rate
    equal: *rates

pretraining:
  budget: {block: 512, max_tokens: 30000000, evaluations: 20, eval_blocks: 128}
  recipes:
    distilbert: {learning_rate: 0.0003}
    deberta: {learning_rate: 0.0003, batch_size: 24}
    modernbert: {learning_rate: 0.0007, muon_rate: 0.002, batch_size: 32}

classification:
  max_words: 256
  grid:
    - {learning_rate: 2.0e-5, batch_size: 32, epochs: 3}
    - {learning_rate: 3.0e-5, batch_size: 32, epochs: 3}
    - &fast {learning_rate: 1.0e-4, batch_size: 32, epochs: 3, warmup: 0.1}
  models:
    distilbert-no-pretraining: {grid: [*fast]}
    xlm-r-first-2-layers: null
    xlm-r:
      encoder: FacebookAI/xlm-roberta-base
      grid: [{learning_rate: 2.0e-5, batch_size: 32, epochs: 3}]

recipes:
  budget: {max_tflop: 1000}
  grid: [{learning_rate: 2.0e-4, batch_size: 32, epochs: 2, warmup: 0.1}]
