# From your own labelled texts to a classifier. Edit this file, then run
#     nepali-study run own-data --only 01 02 04 05
# docs/your-own-data.md walks through it, and docs/parameters.md describes each setting.

extends: cpu  # whatever this file leaves out comes from params/cpu.yaml; `null` removes an entry
run: {device: auto}

data:
  # Paths start from the folder in which you run the command.
  labelled:
    path: my-data.csv  # or xlsx, JSON, Parquet, a folder per class, an archive, a hub data set
    # text_column: headline  # needed only for unusual column names
    # label_column: section
  # Unlabelled text. These two are Nepali news, downloaded once. With [] the labelled texts serve alone.
  corpus: [business-news, nagarik-setopati]
  language: Nepali
  script: Devanagari  # the Unicode name: Latin, Arabic, Tibetan, ...

tokenizers:
  compare: null  # the published tokenizers need the network

# Pretrain only the encoder that learns fastest. More tokens make it better.
pretraining:
  budget: {max_tokens: 5000000}
  recipes: {distilbert: null, deberta: null}

classification:
  max_words: 128  # from each text's start
  last_words: 32  # from its end
  audit: null
  grid:  # the best setting and epoch are chosen on the dev split
    - {learning_rate: 2.0e-4, batch_size: 16, epochs: 8, warmup: 0.1}
    - {learning_rate: 5.0e-4, batch_size: 16, epochs: 8, warmup: 0.1}
  models:
    modernbert: {encoder: modernbert}
    distilbert: null
    deberta: null
    distilbert-no-pretraining: null
    xlm-r-first-2-layers: null
    # Any hub model or local model folder can join:
    # xlm-r: {encoder: FacebookAI/xlm-roberta-base, grid: [{learning_rate: 2.0e-5, batch_size: 16, epochs: 5}]}

# Notebooks 7 to 9 are about Nepali benchmarks.
adaptation: null
tasks: null
languages: null
