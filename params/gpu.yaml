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
    modernbert: {grid: [*fast]}
    distilbert-no-pretraining: {grid: [*fast]}
    xlm-r-first-2-layers: null
    xlm-r:
      encoder: FacebookAI/xlm-roberta-base
      grid: [{learning_rate: 2.0e-5, batch_size: 32, epochs: 3}]

recipes:
  budget: {max_tflop: 1000}
  grid: [{learning_rate: 2.0e-4, batch_size: 32, epochs: 2, warmup: 0.1}]

# From here on, the multilingual models are whole.
adaptation:
  release:
    model: {layers: 7}  # the most that fits 25 MB
    recipe: {batch_size: 128, last_phase: {batch_size: 64}}
    budget: {epochs: 12, max_tokens: null}
  encoders:
    xlm-r-trimmed: &whole
      layers: null
      adapt: {recipe: {learning_rate: 0.0001, batch_size: 64}, budget: {block: 256, max_tokens: 15000000}}
    xlm-r-moved: *whole
  frozen:
    xlm-r-4-layers: null
    xlm-r: {encoder: FacebookAI/xlm-roberta-base, max_words: 200, last_words: 40}
  systems:
    ridge: &ridge {frozen: [released, xlm-r]}
    ridge-refit: *ridge
    scratch: &long {max_words: 200, last_words: 40, setting: {epochs: 3}}
    scratch-student: *long
    xlm-r-2-layers: null
    xlm-r-2-trimmed-adapted: null
    xlm-r-2-moved-adapted: null
    xlm-r-whole-short-input: null
    ensemble: null
    xlm-r: &xlm-r
      {encoder: FacebookAI/xlm-roberta-base, max_words: 200, last_words: 40,
       setting: {learning_rate: 3.0e-5, batch_size: 16, epochs: 3, warmup: 0.1}}
    xlm-r-trimmed-adapted: {<<: *xlm-r, encoder: xlm-r-trimmed}
    xlm-r-moved-adapted: {<<: *xlm-r, encoder: xlm-r-moved}
    xlm-r-adapted-refit: {<<: *xlm-r, encoder: xlm-r-trimmed, refit: true}
    all-three: {members: {ridge-refit: 1, scratch-long: 1, xlm-r-adapted-refit: 1}, refit: true}
  best_system: all-three
  best_encoder: xlm-r-adapted-refit
  claims:
    An encoder of the language beats a multilingual one: [scratch, xlm-r]
    Adapting a multilingual encoder to the language helps: [xlm-r-trimmed-adapted, xlm-r]

tasks:
  vectors: {epochs: 5}
  models:
    bilstm: &bilstm {min_steps: 2000, setting: {epochs: 10}}
    distilbert: &base {min_steps: 1000, setting: {learning_rate: 0.0001, epochs: 5}}
    deberta: *base
    mbert: &multilingual {layers: null, min_steps: 1000, setting: {learning_rate: 5.0e-5, epochs: 5}}
    xlm-r: *multilingual
    xlm-r-whole: null

languages:
  entries:
    uyghur: {datasets: {uyghur-parsing: {path: ud-uyghur, task: parsing}}}
    bhojpuri: {datasets: {bhojpuri-pos: {max_train: null}}}
    nepali: {datasets: {nepali-pos: {max_train: null}}}
    maltese:
      script: Latin
      code: mlt
      datasets: {maltese-pos: {path: ud-maltese, task: pos}, maltese-parsing: {path: ud-maltese, task: parsing}}
    wolof:
      script: Latin
      code: wol
      datasets: {wolof-pos: {path: ud-wolof, task: pos}, wolof-parsing: {path: ud-wolof, task: parsing}}
  baseline: *bilstm
  multilingual: *multilingual
  whole: null
  scratch: {budget: {epochs: 20, max_tokens: 10000000}}
  adapt: {recipe: {learning_rate: 5.0e-5}, budget: {block: 128, epochs: 10, max_tokens: 5000000}}
