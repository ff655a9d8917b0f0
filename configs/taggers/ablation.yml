# The paper's Table 4: each cleaning step left out in turn.
taggers:
  all-steps:
  keep-digits: {components.detox_tagger.model.cleaner.drop_digits: false}
  keep-full-stops: {components.detox_tagger.model.cleaner.drop_full_stops: false}
  keep-contractions: {components.detox_tagger.model.cleaner.expand_contractions: false}
