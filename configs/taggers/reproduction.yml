# The span paper at its own size, with the encoders at hand. Each tagger lists how it differs from
# configs/paper.cfg. Dice's gradient nearly vanishes on a confident mistake, and a random head
# starts with many, so the dice taggers' heads start at zero.
taggers:
  # The authors' rate falls over ten epochs. One that falls over two leaves a model half trained.
  bert-cross-entropy:
    components.detox_tagger.loss: {"@losses": detox.CrossEntropyLoss.v1}
    training.optimizer.learn_rate.@schedules: detox.SlowDecay.v1
    training.optimizer.learn_rate.stretch: 5
  bert-dice: &slow-dice
    components.detox_tagger.model.zero_head: true
    training.optimizer.learn_rate.@schedules: detox.SlowDecay.v1
    training.optimizer.learn_rate.stretch: 5
  distilbert-dice:
    <<: *slow-dice
    paths.encoder: distilbert/distilbert-base-uncased
    components.detox_tagger.model.cleaner.lower_case: true
  # In place of ELECTRA and XLNet, with their learning rate. The bias starts at dice's best constant
  # logit for this corpus. From zero, RoBERTa gets there by giving every piece the same score.
  roberta-dice:
    paths.encoder: FacebookAI/roberta-base
    components.detox_tagger.model.zero_head: true
    components.detox_tagger.model.head_bias: -0.3
    training.optimizer.learn_rate.initial_rate: 0.00003
    training.optimizer.learn_rate.warmup_steps: 50

  # Beyond the paper: raters' soft labels, the text as typed, and whole words.
  roberta-soft: &soft
    paths.encoder: FacebookAI/roberta-base
    paths.train: corpus/div_b/soft_train.spacy
    nlp.tokenizer: {"@tokenizers": detox.LinearTokenizer.v1}
    components.detox_tagger.loss: {"@losses": detox.CrossEntropyLoss.v1}
    components.detox_tagger.model.cleaner: {"@misc": detox.Cleaner.v1, split_symbols: true}
    components.detox_span_mapper.whole_words: true
    training.optimizer.learn_rate.initial_rate: 0.00003
    training.optimizer.learn_rate.warmup_steps: 50
  # An encoder that was first tuned on the toxicity of posts.
  toxic-bert-soft:
    <<: *soft
    paths.encoder: unitary/toxic-bert
self_training: {teacher: distilbert-dice, rounds: 1, round_size: 10000}
ensemble: [bert-cross-entropy, bert-dice, distilbert-dice, roberta-dice, round-1]
