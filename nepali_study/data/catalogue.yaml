# Sources that a parameter file can name. `file` is the place in the data folder.
# A single file is pinned by its `sha256`. The bytes of GitHub's archives are not stable, so an archive
# is pinned by a digest of the `documents` that the `read` options take from it.
16nepalinews:
  terms: GPLv3 (Chaudhary and Sabin 2017); the articles belong to their publishers
  file: 16nepalinews/391032f802633cf4d1659ddebb828a843893c974.tar.gz
  url: https://github.com/ashishsubedi/nepali_news_classifier_recommender/archive/391032f802633cf4d1659ddebb828a843893c974.tar.gz
  read: {pattern: "**/16NepaliNews/**/*.txt", encoding: utf-8}
  documents: ff2f42c08bf47473cd442cb65742e15b0de699c66c38991cdfcbf0b494ad363b
business-news:
  terms: MIT (Dawa Sherpa); the articles belong to Gorkhapatra
  file: business-news/4b48dadd9c0a3f9d65cb147ce0633536f20f5abd.tar.gz
  url: https://github.com/dawasherpa-ui/BusinessNewsNepal/archive/4b48dadd9c0a3f9d65cb147ce0633536f20f5abd.tar.gz
  read: {pattern: "*/news_*.json", text_column: news.longContent, encoding: utf-8}
  documents: 880798adc7a74563b3f53ccf86c74ca1dc817de9c2c9966079aebe3ea6b5bc01
nagarik-setopati:
  terms: none stated; articles of Nagarik and Setopati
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
# Several files in one folder of the data folder, each pinned by its SHA-256. `url` is their common start.
danfe-ner:
  folder: danfe-ner
  url: https://raw.githubusercontent.com/nowalab/DanfeNER/d0841ff8423b560939eb265a670bf81cd672cc8e
  files:
    DanfeNER-train-bio.txt: ce25d62d3eb20b258d4a50a6e9fe52dca4ed8e9b8f77348a69444c2ec88df591
    DanfeNER-test-bio.txt: b3667a3f17cd6d22386737b674e19700b271f480d5e9c62c116e1247b59618e7
ebiquity-ner:
  folder: ebiquity-ner
  url: https://raw.githubusercontent.com/dadelani/nepali-ner/6bc3766fe49406373514e4d76b5995989a531534/data/labeled/singh_ner
  files:
    train.txt: 0e6901557a8f2d6d0d6bf5391d1b2452dfecaf2a513fc36feaa111e73ecc6db7
    dev.txt: ada433d67d0bdae8d77496d4c64b263970a567bbadf6c2144e406c2dddd6ec1e
    test.txt: 92b52f4ac145d30a0de4ce8e6019cbcc69b4fd54475144b8d6fa44df0c569337
crulp-pos:
  folder: crulp-pos
  url: https://raw.githubusercontent.com/prashant-subedi/nepali-pos-tagger/7f190a52c36a730718d10f0c1ca5d02649ebac06/corpus
  files:
    00ne_pos.txt: 1021c5ea87680674aa4ee433027107f9774a90b8e5f5389a507084693c2b537d
    01ne_pos.txt: b1304a54fb93ecbabf16e3c935aad10f42e81a989543af05bb11bec5d5e52554
    02ne_pos.txt: 6908a341c0c2c5bae4875f98b18939f6bca09842b8534d5a0ab34cf2665e0f54
bhojpuri-pos:
  folder: bhojpuri-pos
  url: https://raw.githubusercontent.com/shashwatup9k/bho-resources/bf169a202bd1d217f2b31222c01b99aacd0b2235/mono-bho-corpus/pos-annotated
  files:
    pos-tagged.bho: 9601818b01e609fd81ab5ea7e2a3b701e7d02a5705be74ba734ee904e5f8baa8
nepsa:
  folder: nepsa
  url: https://raw.githubusercontent.com/oya163/nepali-sentiment-analysis/da275544b7491c7c407fc5d4f22b5c96dc9cc062/data/nepcls/csv
  read: {layout: nepsa}
  files:
    ss_ac_at_txt_unbal.csv: 3a52919345e4c1387ff02694119d483d97e2b5c0e5484dcf4caba92c7d71a78a
maithili-mt:
  folder: maithili-mt
  url: https://raw.githubusercontent.com/Ramakrishna05/Maithili-MT/bc3157926d15155b110630cc1c863d73551d40fe/Data/Post-Edited
  read: {pattern: "*.mai", by_line: true}
  files:
    edu.pe.mai: 6e43be58ff28b277dc6be0d5c640ce511b60f3a10a42e91af51f22c72767820a
    law.pe.mai: cc66a6bc3effbef14016679dedfbe30f8429c93a8ed1e2834456181de806ebef
vardial-bhojpuri:
  folder: vardial2018
  url: https://raw.githubusercontent.com/kmi-linguistics/vardial2018/8df3d42858d9ec914a65707dfb9ee45c813a373b/dataset
  read: {by_line: true, tagged: BHO}
  files:
    dev.txt: 2ef7944502bb2ee49358873e5d9de241f0a8a8b8a9b88e3e8c37873afd783797
    gold.txt: 72909da09ed1c1f3710c879ca5b69282e483ce60fe7d90497cfbca46016da704
sib200-nepali:
  folder: sib200/npi_Deva
  url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/npi_Deva
  files:
    train.tsv: c9f75bf5dfa9e94aa1eb68d78307cfb30b5778796bf8bcd6936bd0422d4d1a89
    dev.tsv: 8fefab43252465568287acca5bfbc19072eb0850b68b8e16497a0ba8c35c3d89
    test.tsv: f57e4845ea020303db1a980d3e6790e7f0d68637e9bab22fb7319fa791d7d5d7
sib200-maithili:
  folder: sib200/mai_Deva
  url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/mai_Deva
  files:
    train.tsv: ab014f723d805890fc4a7dfc2fa40a234ea825a9a76886cb3202527659979e2f
    dev.tsv: 0c4b547b84f34a8cfe3638e1afecaf5ff70e8296ef856ba57c6dc97ec6efa979
    test.tsv: e67921ed4cb5facc41701256c57c262b7a1386d1a66ab7182610cbe025abee44
sib200-bhojpuri:
  folder: sib200/bho_Deva
  url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/bho_Deva
  files:
    train.tsv: 66fa35d5fd4edc43482540e45cffc2ac38698ee28f0599abaaa5bd3eddc29f0b
    dev.tsv: ee733d628cd698fec9b6f8140617ae9012923a70b860ec535c16994f89c50121
    test.tsv: 431ea287ebc0b245c1ec15ffb4c4112dcd34dff1da939945e30a6711ecb4398a
sib200-uyghur:
  folder: sib200/uig_Arab
  url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/uig_Arab
  files:
    train.tsv: 5896ac649826862eef9d3fce5e042eabdb6b5fe9a28408ea0d186590201ace43
    dev.tsv: edbe4b01c3d583f92f0b881c7f9d33124cb67ed1b28908ea945e66d88d97bab7
    test.tsv: bc223b23c1d3bed6866b4198ba6f2286d38fe1ed6fdbbe4f22dba2749ac5826a
sib200-maltese:
  folder: sib200/mlt_Latn
  url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/mlt_Latn
  files:
    train.tsv: 64183a086aa726224c8ff327005bc0839e8df3b160c0edb93c8f7f2f689b1e41
    dev.tsv: 8db6b40c25179f2d37f62c06a98bf14a6d7b7c9a0245c6575f364d95ec190b4d
    test.tsv: f8da846b188168f5f17d55d7b175d941ced92712fee28878a9679e2f58e8c822
sib200-wolof:
  folder: sib200/wol_Latn
  url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/wol_Latn
  files:
    train.tsv: 1e658f1a7117f58658de927453be88fd2d4900b4afee00c62c91065e9a249310
    dev.tsv: 3d102303217c9009844e93115c0e4e31b9a21e97f901fa7c6c1427d68e270564
    test.tsv: c953c1361a48f44870fbdef3ad8724f068f8255f04360a8de32000cc77ec0195
ud-hindi:
  folder: ud
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hindi-PUD/8bc630f73e0737ce5ed9eaa97abf11f172ecc9bd
  read: {pattern: "hi_pud-*.conllu"}
  files:
    hi_pud-ud-test.conllu: 3562b7f49420912acad70a45a483f683dcb44624ea92f82e21b29f2ee41a9dff
ud-uyghur:
  folder: ud
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Uyghur-UDT/24eb080e4832169315ffb5411beb6cbc8f0372c4
  read: {pattern: "ug_udt-*.conllu"}
  files:
    ug_udt-ud-train.conllu: 8b41b86261138009342b6c4b5f6a51fa45746079712e37a74afeab841600d285
    ug_udt-ud-dev.conllu: ae2ea20117e509bc9af19b80df58a911aba5d0e61f332c22b9aab2a47934dc90
    ug_udt-ud-test.conllu: e0884a71a6e01ca24e175fce25f2e47a4ae750d734cae24fe974598b3aafd293
ud-maltese:
  folder: ud
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Maltese-MUDT/8330fc644d66d62d91e873780c2706c5519f8bfd
  read: {pattern: "mt_mudt-*.conllu"}
  files:
    mt_mudt-ud-train.conllu: d93df4a04bb95651ece7dba1248c4c82cb88362c0a78a03003cecfabe913010d
    mt_mudt-ud-dev.conllu: a3e806469dc89ccd4fea2a9760a3103ad6da531fcb3c86dd5d6b167be09f3ae8
    mt_mudt-ud-test.conllu: 1ac7f440f795ef85860c0767e760f72631733fd46e4e33fb5d9b166e9abd52d4
ud-wolof:
  folder: ud
  url: https://raw.githubusercontent.com/UniversalDependencies/UD_Wolof-WTB/575a3ab64619a91de9950f01afb7c9f2d8cd28c4
  read: {pattern: "wo_wtb-*.conllu"}
  files:
    wo_wtb-ud-train.conllu: 206e6579debb4f6d1c333edf6cce00d74da298390f98046cc04ba5a9210d832d
    wo_wtb-ud-dev.conllu: fb4c74f866805d3ba5c42616e5643c1021e23fa44b35971526355122107b8c06
    wo_wtb-ud-test.conllu: 4e9dd202909447c914cbb38ced7d890482d0ac2794b8789f61440c6818f3bdb7
demo-articles:
  terms: model-written
  package: demo/articles
demo-corpus:
  terms: model-written
  package: demo/corpus.txt
demo-entities:
  package: demo/entities.txt
demo-treebank:
  package: demo/nepali.conllu
demo-maithili:
  package: demo/maithili.conllu
demo-sentiment:
  package: demo/sentiment.tsv
nepali-analogies:
  package: analogies.tsv
