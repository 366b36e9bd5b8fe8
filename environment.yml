# conda env create -f environment.yml, from this folder. pip installs the same versions that `make` does.
name: nepali-study
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
