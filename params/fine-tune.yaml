# Fine-tune the released encoder on your own labelled texts, without pretraining:
#     nepali-study run fine-tune --only 01 05 --set data.labelled=my-data.csv
extends: own-data

data:
  corpus: []

classification:
  grid:
    - {learning_rate: 0.001, muon_rate: 0.0007, batch_size: 16, epochs: 4, warmup: 0.1, smoothing: 0.1}
  models:
    modernbert: null
    released: {encoder: outputs/cpu/model}  # in a clone; elsewhere, give the path to that folder
