# Published values. None of them was measured by this study.
paper: >-
  Maskey, Bhatta, Bhatta, Dhungel and Bal (2022), Nepali Encoder Transformers: An Analysis of Auto Encoding
  Transformer Language Models for Nepali Text Classification, SIGUL 2022
cards: the model cards of Sakonii/distilbert-base-nepali and Sakonii/deberta-base-nepali

# The paper, Tables 1 and 2.
words: [फ्लु, फल]
sentence: फ्लुको कारणले हुने पहिलोनेपाली भवकृष्ण भट्टराई
table2:
  nepaliBERT: "फल ##को कारण ##ल ह ##न पहिलो ##न ##पाली भव ##क ##षण भट ##टर ##ाई"
  NepaliBERT: "फ्लु ##को कारणले हुने पहिलो ##नेपाली भव ##कृष्ण भट्टराई"
  The paper's SentencePiece: "▁फ्लु को ▁कारणले ▁हुने ▁पहिलो नेपाली ▁ भव कृष्ण ▁भट्टराई"

# The paper, Table 3: base-size models on a GPU, to a training loss of 4.0.
table3:
  - {Model: distilbert-base, Batch: 28, Masked: 0.15, Threshold: 4.0, Minutes: 239, Samples: 406000}
  - {Model: deberta-base, Batch: 6, Masked: 0.20, Threshold: 4.0, Minutes: 99, Samples: 546000}
  - {Model: xlm-roberta-base, Batch: 1, Masked: 0.15, Threshold: 4.0, Minutes: 556, Samples: 154000}

# The paper, Table 4. The token counts are rounded, and derive from the cards' steps.
table4:
  - {Model: distilbert-base, Batch: 28, Tokens: 2600000000, Train loss: 2.6412, Perplexity at 20%: 12.3802}
  - {Model: deberta-base, Batch: 6, Tokens: 2900000000, Train loss: 1.9375, Perplexity at 20%: 6.4237}

# The cards: perplexity after each epoch.
perplexity:
  distilbert: [27.29, 16.84, 15.54, 13.54, 12.38]
  deberta: [11.33, 8.54, 7.41, 6.78, 6.42]

# The paper, Table 5: the highest accuracy over epochs and settings.
table5:
  - {Model: deberta-base, Epoch: 3, Steps: 4845, Accuracy: 0.8893}
  - {Model: distilbert-base, Epoch: 3, Steps: 1212, Accuracy: 0.8831}
  - {Model: nepaliBERT, Epoch: 4, Steps: 3231, Accuracy: 0.8596}
  - {Model: NepaliBERT, Epoch: 6, Steps: 3230, Accuracy: 0.8105}
  - {Model: xlm-roberta-base, Epoch: 5, Steps: 8075, Accuracy: 0.8402}
# Every accuracy there is a whole count out of the official split's test articles.
test_texts: 1446

# Weights: those of the architectures at the paper's vocabulary, and XLM-R's own.
weights: {deberta-base: 118000000, distilbert-base: 62000000, xlm-roberta-base: 278000000}
# 6 operations for each weight of the layers (85M and 42.5M) and each pretraining token. Derived, not published.
tflop: {deberta-base: 1480000, distilbert-base: 663000}

# Niraula and Chapagain (2023), micro-F1 on DanfeNER's test split.
tasks:
  danfe-ner: {distilbert-base-nepali: 0.80, mbert-uncased: 0.75, nepalibert: 0.70}

# Muller, Anastasopoulos, Sagot and Seddah (2021), When Being Unseen from mBERT is just the Beginning.
# For Uyghur's adapted mBERT in its own script, the slides give 88.4 in Table 3 and 77.3 beside the transliteration.
languages:
  ud-uyghur/pos/own: {baseline: 0.900, scratch: 0.874, multilingual: 0.770, adapted: 0.884}
  ud-uyghur/pos/latin: {scratch: 0.862, multilingual: 0.879, adapted: 0.898}
  ud-uyghur/parsing/own: {baseline: 0.679, scratch: 0.573, multilingual: 0.455, adapted: 0.489}
  ud-uyghur/parsing/latin: {scratch: 0.546, multilingual: 0.650, adapted: 0.668}
  ud-maltese/pos/own: {baseline: 0.960, scratch: 0.9205, multilingual: 0.920, adapted: 0.964}
  ud-maltese/parsing/own: {baseline: 0.797, scratch: 0.665, multilingual: 0.744, adapted: 0.821}
  ud-wolof/pos/own: {baseline: 0.941, scratch: 0.884, multilingual: 0.928, adapted: 0.952}
  ud-wolof/parsing/own: {baseline: 0.770, scratch: 0.628, multilingual: 0.733, adapted: 0.779}
