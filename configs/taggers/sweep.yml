# The paper's Table 9: dice loss by alpha and gamma. The first row is the recipe's own setting.
taggers:
  alpha-07-gamma-025:
  alpha-07-gamma-05: {components.detox_tagger.loss.gamma: 0.5}
  alpha-07-gamma-1: {components.detox_tagger.loss.gamma: 1.0}
  alpha-08-gamma-1: {components.detox_tagger.loss.alpha: 0.8, components.detox_tagger.loss.gamma: 1.0}
  alpha-05-gamma-1: {components.detox_tagger.loss.alpha: 0.5, components.detox_tagger.loss.gamma: 1.0}
  alpha-0-gamma-1: {components.detox_tagger.loss.alpha: 0.0, components.detox_tagger.loss.gamma: 1.0}
  alpha-0-gamma-2: {components.detox_tagger.loss.alpha: 0.0, components.detox_tagger.loss.gamma: 2.0}
