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
