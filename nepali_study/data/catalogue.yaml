# Sources that a parameter file can name. `file` is the place in the data folder.
# A single file is pinned by its `sha256`. The bytes of GitHub's archives are not stable, so an archive
# is pinned by a digest of the `documents` that the `read` options take from it.
16nepalinews:
  file: 16nepalinews/391032f802633cf4d1659ddebb828a843893c974.tar.gz
  url: https://github.com/ashishsubedi/nepali_news_classifier_recommender/archive/391032f802633cf4d1659ddebb828a843893c974.tar.gz
  read: {pattern: "**/16NepaliNews/**/*.txt", encoding: utf-8}
  documents: ff2f42c08bf47473cd442cb65742e15b0de699c66c38991cdfcbf0b494ad363b
business-news:
  file: business-news/4b48dadd9c0a3f9d65cb147ce0633536f20f5abd.tar.gz
  url: https://github.com/dawasherpa-ui/BusinessNewsNepal/archive/4b48dadd9c0a3f9d65cb147ce0633536f20f5abd.tar.gz
  read: {pattern: "*/news_*.json", text_column: news.longContent, encoding: utf-8}
  documents: 880798adc7a74563b3f53ccf86c74ca1dc817de9c2c9966079aebe3ea6b5bc01
nagarik-setopati:
  file: nagarik-setopati/50b5b73270bf0ca6fba8a1ffbcd26f3911914840.tar.gz
  url: https://github.com/ashmitbhattarai/Nepali-Language-Modeling-Using-LSTM/archive/50b5b73270bf0ca6fba8a1ffbcd26f3911914840.tar.gz
  read: {pattern: "*/Nepali_Corpus/**/*.txt", encoding: utf-8}
  documents: 898151e875964b7185bcebba791bd1b8d6887daf0389f1e0dbd216b55630208f
sakonii-tokenizer:
  file: sakonii-tokenizer/tokenizer.json
  url: https://raw.githubusercontent.com/jeevanchaps/sentiment_analysis_NepaliCovidTweets/d9429e8ead21ad4636ae0e1c701e7c8c361bb9ad/model/tokenizer.json
  sha256: 66ec3bb1b56724b7cb44ecb603364f4e7bb7da8aa51fd99912bbfe8e02c76a6e
basnet-wordpiece:
  file: basnet-tokenizers/WordPiece.json
  url: https://raw.githubusercontent.com/basnetsoyuj/nepali-tokenizers/206b97e44f056a0c848fe7365457b2b071658362/src/nepalitokenizers/models/WordPiece.json
  sha256: 34cc8539426d3156346192e9bb5f6c8c5217e57f14c112f40442041fdfbc7ec9
basnet-unigram:
  file: basnet-tokenizers/SentencePiece.json
  url: https://raw.githubusercontent.com/basnetsoyuj/nepali-tokenizers/206b97e44f056a0c848fe7365457b2b071658362/src/nepalitokenizers/models/SentencePiece.json
  sha256: c058339739324fbbc6e7dade7723f3f32d95a0de53555a49c4df0596115b2553
demo-articles:
  package: demo/articles
demo-corpus:
  package: demo/corpus.txt
