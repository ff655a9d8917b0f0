title: detox-spans
description: >-
  Trains and packages a tagger of toxic spans, and trains ensembles that classify offensive posts.
  Set a variable like this: spacy project run all . --vars.steps 2000

workflows:
  # Train and package a tagger on public data, then an ensemble of taggers and one of classifiers.
  all: [check-gpu, fetch, convert-spans, train-cross-entropy, train-dice, tune, export, evaluate,
        package, self-train, assemble-spans, convert-offendes, train-ensemble, assemble]
  # Train and package a tagger on your own `table`, or fine-tune `start_from` on it.
  own: [check-gpu, convert-table, convert-rehearsal, train-own, export, evaluate, package]
  # Train classifiers on your own `labelled_table`: docs/classifiers.md.
  own-textcat: [check-gpu, convert-labelled, train-ensemble, assemble]
  # The papers' experiments: docs/results.md.
  reproduce-spans: [check-gpu, fetch, convert-divisions, train-reproduction]
  paper-spans: [check-gpu, fetch, convert-divisions, train-paper-spans]
  rerun-spans: [check-gpu, fetch, convert-divisions, train-rerun-spans, switches]
  table2: [check-gpu, fetch, train-table2]
  paper-textcat: [check-gpu, fetch, train-paper-textcat]
  # Rebuild a shipped pipeline: release/README.md.
  release: [check-gpu, fetch-release, convert-release, trim, train-release, export-release, ship]
  model-card: [fetch-release, evaluate-shipped]

vars:
  # The GPU for every step that runs PyTorch, or -1 for the CPU.
  gpu_id: -1
  # A folder to copy the assets from, laid out like assets/. If empty, they are downloaded.
  data_dir: ""
  # Your posts, for `own`, and the pipeline to fine-tune on them, such as detox_spans.
  table: examples/sample_posts.csv
  text_column: text
  spans_column: spans
  encoding: utf-8
  start_from: ""
  # Otherwise the tagger starts from this Hugging Face model or folder.
  encoder: sentence-transformers/all-MiniLM-L6-v2
  # 0 scales the steps to the corpus.
  steps: 0
  # The tagger is packaged as <lang>_<name>.
  lang: en
  name: toxic_spans

  # Most runs need nothing below.
  config: configs/minilm.cfg
  # More options for `spacy train`, such as "--training.batcher.size 500".
  overrides: ""
  seed: 0
  eval_frequency: 250
  learn_rate: 0.0001
  # Lower it if the dev set has as many clean posts as your traffic.
  min_threshold: 0.5
  version: 0.1.0

  # Unlabelled posts: a table or a folder of them. Name a score column to filter it.
  pool: assets/civil_comments/test_toxic.csv
  pool_text_column: comment_text
  pool_score_column: ""
  min_toxicity: 0.7
  rounds: 1
  round_size: 2000

  # The classifiers: a plan, the ensemble in it to assemble, and the posts of `all`.
  plan: configs/ensembles/small.yml
  ensemble: ensemble
  offendes_sample: 1500
  # Your posts, for `own-textcat`. Empty lists of labels stand for the usual ones.
  labelled_table: examples/sample_posts_es.csv
  label_column: label
  labels_file: ""
  offensive_labels: ""
  other_labels: ""

  # How many of a plan's models train at once, and some of them to run alone, comma-separated.
  jobs: 1
  only: ""
  # The recipe of `rerun-spans`; the recipe and training posts (0 for all) of `sweep` and
  # `ablation`; and the folder of taggers that `switches` scores.
  recipe: configs/recipes/minilm.yml
  sweep_recipe: configs/recipes/quick.yml
  sample: 2000
  study: training/rerun

  # A shipped pipeline: english or spanish, and the installed package that `model-card` measures.
  language: english
  shipped: detox_spans
  # Your own posts for it, with spans or with labels; and a pipeline to label every post anew.
  community_spans: ""
  community_labels: ""
  teacher: ""

directories: [metrics, packages]

commands:
  - name: check-gpu
    help: Stop at once if gpu_id names a GPU that cannot be used.
    script: ['python -m detox_spacy.apps.workflow check-gpu --gpu-id ${vars.gpu_id}']

  - name: fetch
    help: Fetch the data and verify its checksums.
    script: ['python -m detox_spacy.apps.workflow fetch --data-dir "${vars.data_dir}"']

  - name: convert-spans
    help: Make the train, strict dev and test corpora.
    script: ['python -m detox_spacy.apps.workflow convert assets/toxic_spans --output corpus --no-divisions']
    deps: [assets/toxic_spans]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy]

  - name: train-cross-entropy
    help: Train the tagger with cross-entropy.
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id} --output training/cross-entropy
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.encoder "${vars.encoder}"
        --nlp.lang ${vars.lang} --system.seed ${vars.seed} --training.eval_frequency.at_most ${vars.eval_frequency}
        --training.optimizer.learn_rate.total_steps.steps ${vars.steps}
        --training.optimizer.learn_rate.initial_rate ${vars.learn_rate}
        --components.detox_tagger.loss.@losses detox.CrossEntropyLoss.v1 ${vars.overrides}
    deps: ["${vars.config}", corpus/train.spacy, corpus/dev.spacy]
    outputs: [training/cross-entropy/model-best]

  - name: train-dice
    help: Train the tagger with self-adjusting dice loss.
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id} --output training/dice
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.encoder "${vars.encoder}"
        --nlp.lang ${vars.lang} --system.seed ${vars.seed} --training.eval_frequency.at_most ${vars.eval_frequency}
        --training.optimizer.learn_rate.total_steps.steps ${vars.steps}
        --training.optimizer.learn_rate.initial_rate ${vars.learn_rate}
        --components.detox_tagger.loss.@losses detox.DiceLoss.v1 ${vars.overrides}
    deps: ["${vars.config}", corpus/train.spacy, corpus/dev.spacy]
    outputs: [training/dice/model-best]

  - name: tune
    help: Fit each tagger's calibration, decoder and threshold on dev, and keep the better one.
    script:
      - >-
        python -m detox_spacy.apps.workflow tune training/cross-entropy/model-best
        training/dice/model-best --dev corpus/dev.spacy --output training/tuned
        --metrics metrics/tune.json --min-threshold ${vars.min_threshold} --gpu-id ${vars.gpu_id}
    deps: [training/cross-entropy/model-best, training/dice/model-best, corpus/dev.spacy]
    outputs: [training/tuned, metrics/tune.json]

  - name: export
    help: Export to int8 ONNX, and check the agreement with PyTorch on dev.
    script:
      - >-
        python -m detox_spacy.apps.workflow export training/tuned --dev corpus/dev.spacy
        --top-up corpus/train.spacy --max-drift 0.05 --output training/exported
        --metrics metrics/export.json --gpu-id ${vars.gpu_id}
    deps: [training/tuned, corpus/dev.spacy, corpus/train.spacy]
    outputs: [training/exported, metrics/export.json]

  - name: evaluate
    help: Score the exported pipeline on the test corpus, with a report and a SemEval submission.
    script:
      - >-
        python -m detox_spacy.apps.workflow evaluate training/exported corpus/test.spacy
        --output metrics/test --metrics metrics/test.json
    deps: [training/exported, corpus/test.spacy]
    outputs: [metrics/test.json, metrics/test]

  - name: package
    help: Build a wheel of the exported pipeline in packages/.
    script:
      - >-
        python -m spacy package training/exported packages --name ${vars.name}
        --version ${vars.version} --build none --force
      # spaCy's own build makes a new environment, which needs the network.
      - >-
        python -m build packages/${vars.lang}_${vars.name}-${vars.version} --wheel --no-isolation
        --quiet --outdir packages
    deps: [training/exported]
    outputs: ["packages/${vars.lang}_${vars.name}-${vars.version}-py3-none-any.whl"]

  - name: self-train
    help: Self-train from the cross-entropy tagger, continuing after the last finished round.
    script:
      - >-
        python -m detox_spacy.apps.workflow self-train training/cross-entropy/model-best
        --corpus corpus --output training/self-training --gpu-id ${vars.gpu_id}
        --rounds ${vars.rounds} --round-size ${vars.round_size}
        --pool "${vars.pool}" --text-column "${vars.pool_text_column}" --encoding ${vars.encoding}
        --score-column "${vars.pool_score_column}" --min-toxicity ${vars.min_toxicity}

  - name: assemble-spans
    help: Join the dice and self-trained taggers in one pipeline, and tune it on dev.
    script:
      - >-
        python -m spacy assemble configs/span_ensemble.cfg training/span-ensemble/assembled
        --paths.second training/self-training/round-${vars.rounds}/model-best
      - >-
        python -m detox_spacy.apps.workflow tune training/span-ensemble/assembled
        --dev corpus/dev.spacy --output training/span-ensemble/tuned --gpu-id ${vars.gpu_id}
        --metrics metrics/span_ensemble.json --min-threshold ${vars.min_threshold}
    deps: [configs/span_ensemble.cfg, corpus/dev.spacy, training/dice/model-best,
           "training/self-training/round-${vars.rounds}/model-best"]
    outputs: [training/span-ensemble/tuned, metrics/span_ensemble.json]

  - name: convert-offendes
    help: Split a stratified sample of OffendES 72:8:20.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-offendes assets/offendes
        --output corpus/textcat --sample ${vars.offendes_sample} --seed ${vars.seed}
    deps: [assets/offendes]
    outputs: [corpus/textcat]

  - name: train-ensemble
    help: Train the plan's unfinished members, and compare them and their ensembles.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-ensembles "${vars.plan}" --jobs ${vars.jobs}
        --corpus corpus/textcat --output training/textcat --metrics metrics/textcat.json
        --gpu-id ${vars.gpu_id}

  - name: assemble
    help: Fit the stacker, and save the whole ensemble as one pipeline.
    script: ['python -m spacy assemble training/textcat/${vars.ensemble}.cfg training/ensemble']
    deps: ["training/textcat/${vars.ensemble}.cfg", training/textcat/held_out.spacy]
    outputs: [training/ensemble/config.cfg, training/ensemble/detox_stacker]

  - name: demo
    help: Run `all` in demo/, offline and in minutes, on sample posts and a tiny encoder.
    script:
      - python -m detox_spacy.apps.workflow check-gpu --gpu-id ${vars.gpu_id}
      - python -m examples.demo demo
      - python -m spacy project run all demo --vars.gpu_id ${vars.gpu_id}

  - name: convert-table
    help: Make the train, dev and test corpora from your own table.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-table "${vars.table}" --output corpus
        --text-column "${vars.text_column}" --spans-column "${vars.spans_column}"
        --encoding ${vars.encoding} --seed ${vars.seed}
    deps: ["${vars.table}"]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy]

  - name: convert-rehearsal
    help: Write the posts whose scores a fine-tuned pipeline should keep.
    script: ['python -m release convert-rehearsal ${vars.lang} --output corpus/rehearsal.jsonl']
    deps: [release/model_written]
    outputs: [corpus/rehearsal.jsonl]

  - name: train-own
    help: Train or fine-tune one tagger, and fit its calibration, decoder and threshold on dev.
    script:
      - >-
        python -m spacy train ${vars.config} --gpu-id ${vars.gpu_id} --output training/cross-entropy
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.encoder "${vars.encoder}"
        --nlp.lang ${vars.lang} --system.seed ${vars.seed} --training.eval_frequency.at_most ${vars.eval_frequency}
        --training.optimizer.learn_rate.total_steps.steps ${vars.steps}
        --training.optimizer.learn_rate.initial_rate ${vars.learn_rate}
        --paths.start_from "${vars.start_from}" --paths.rehearsal corpus/rehearsal.jsonl ${vars.overrides}
      - >-
        python -m detox_spacy.apps.workflow tune training/cross-entropy/model-best
        --dev corpus/dev.spacy --output training/tuned --metrics metrics/tune.json
        --min-threshold ${vars.min_threshold} --gpu-id ${vars.gpu_id}
    deps: ["${vars.config}", corpus/train.spacy, corpus/dev.spacy, corpus/rehearsal.jsonl]
    outputs: [training/cross-entropy/model-best, training/tuned, metrics/tune.json]

  - name: convert-labelled
    help: Split your own labelled posts, or OffendMEX, 72:8:20.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-labelled "${vars.labelled_table}"
        --output corpus/textcat --encoding ${vars.encoding} --seed ${vars.seed}
        --text-column "${vars.text_column}" --label-column "${vars.label_column}"
        --labels-file "${vars.labels_file}"
        --offensive-labels "${vars.offensive_labels}" --other-labels "${vars.other_labels}"

  # The papers' experiments. A step that takes a plan skips the models that it has finished.

  - name: convert-divisions
    help: Make the span paper's Div-A and Div-B.
    script:
      - python -m detox_spacy.apps.workflow convert assets/toxic_spans --output corpus --divisions --seed ${vars.seed}
    deps: [assets/toxic_spans]
    outputs: [corpus/div_a, corpus/div_b]

  - name: train-reproduction
    help: Train the taggers of the span results that have no scores in scores/spans, and compare all.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-taggers configs/taggers/reproduction.yml
        --recipe configs/recipes/reproduction.yml --corpus corpus/div_b --test --tune-on strict_dev
        --output training/reproduction --scores scores/spans --only "${vars.only}"
        --metrics metrics/reproduction.json --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
        --pool assets/civil_comments/test_toxic.csv --text-column comment_text

  - name: train-paper-spans
    help: Train the span paper's six members at full size, and assemble their ensemble.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-taggers configs/taggers/paper.yml
        --recipe configs/recipes/paper.yml --corpus corpus/div_b --test --output training/paper
        --metrics metrics/paper_spans.json --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
        --pool "${vars.pool}" --text-column "${vars.pool_text_column}" --encoding ${vars.encoding}
        --score-column "${vars.pool_score_column}" --min-toxicity ${vars.min_toxicity}
      - python -m spacy assemble training/paper/ensemble.cfg training/paper/ensemble

  - name: train-rerun-spans
    help: Rerun the span paper's losses, self-training and ensemble with the recipe's one encoder.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-taggers configs/taggers/rerun.yml
        --recipe "${vars.recipe}" --corpus corpus/div_b --test --output training/rerun
        --metrics metrics/rerun.json --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}
        --pool "${vars.pool}" --text-column "${vars.pool_text_column}" --encoding ${vars.encoding}
        --score-column "${vars.pool_score_column}" --min-toxicity ${vars.min_toxicity}
      - python -m spacy assemble training/rerun/ensemble.cfg training/rerun/ensemble

  - name: switches
    help: Score trained taggers with and without the added full stop and gap filling.
    script:
      - >-
        python -m detox_spacy.apps.workflow compare-switches "${vars.study}"
        --dev corpus/div_b/dev.spacy --metrics metrics/switches.json --gpu-id ${vars.gpu_id}

  - name: sweep
    help: The span paper's Table 9, dice loss by alpha and gamma. Run convert-divisions first.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-taggers configs/taggers/sweep.yml
        --recipe "${vars.sweep_recipe}" --corpus corpus/div_a --sample ${vars.sample}
        --output training/sweep --metrics metrics/sweep.json --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}

  - name: ablation
    help: The span paper's Table 4, each cleaning step left out in turn. Run convert-divisions first.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-taggers configs/taggers/ablation.yml
        --recipe "${vars.sweep_recipe}" --corpus corpus/div_b --sample ${vars.sample}
        --output training/ablation --metrics metrics/ablation.json --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}

  - name: train-table2
    help: Rerun the classifier paper's Table 2 with eight MiniLM members, on a sample of OffendES.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-offendes assets/offendes
        --output corpus/table2 --sample 4000 --held-out 1000 --test-sample 3000 --seed ${vars.seed}
      - >-
        python -m detox_spacy.apps.workflow train-ensembles configs/ensembles/table2.yml
        --corpus corpus/table2 --output training/table2 --scores scores/table2 --only "${vars.only}"
        --metrics metrics/table2.json --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}

  - name: train-paper-textcat
    help: Train and compare the five ensembles of that table, on BETO and all of OffendES.
    script:
      - python -m detox_spacy.apps.workflow convert-offendes assets/offendes --output corpus/paper_textcat --seed ${vars.seed}
      - >-
        python -m detox_spacy.apps.workflow train-ensembles configs/ensembles/paper.yml
        --corpus corpus/paper_textcat --output training/paper_textcat
        --metrics metrics/paper_textcat.json --jobs ${vars.jobs} --gpu-id ${vars.gpu_id}

  # The shipped pipelines. release/ makes their corpora.

  - name: fetch-release
    help: Fetch the data that trains and tests the shipped pipelines.
    script:
      - python -m detox_spacy.apps.workflow fetch --data-dir "${vars.data_dir}"
      - python -m detox_spacy.apps.workflow fetch --data-dir "${vars.data_dir}" --listed-in release/assets.yml

  - name: convert-release
    help: Gather the posts, less every dev and test text, and have teachers fill in their labels.
    script:
      - >-
        python -m release convert-release release/${vars.language}.yml --assets assets
        --output corpus/release --scores scores/release --teacher "${vars.teacher}"
        --pool "${vars.pool}" --pool-text-column "${vars.pool_text_column}"
        --community-spans "${vars.community_spans}" --community-labels "${vars.community_labels}"
        --text-column "${vars.text_column}" --spans-column "${vars.spans_column}"
        --label-column "${vars.label_column}" --encoding ${vars.encoding} --seed ${vars.seed}
        --offensive-labels "${vars.offensive_labels}" --other-labels "${vars.other_labels}"
        --gpu-id ${vars.gpu_id}

  - name: trim
    help: For Spanish, cut the multilingual encoder's vocabulary and layers down.
    script:
      - python -m release trim release/${vars.language}.yml corpus/release/train --output training/release/encoder
    deps: ["release/${vars.language}.yml", corpus/release/train]
    outputs: [training/release/encoder]

  - name: train-release
    help: Train the reader and the screen. If it is stopped, running it again continues it.
    script:
      - >-
        python -m spacy train configs/${vars.language}.cfg --output training/release/trained
        --system.seed ${vars.seed} --gpu-id ${vars.gpu_id} ${vars.overrides}
    deps: ["configs/${vars.language}.cfg", corpus/release, training/release/encoder]
    outputs: [training/release/trained/model-last]

  - name: export-release
    help: Export to ONNX, fit the calibration, decoder and thresholds, and score dev and the tests.
    script:
      - >-
        python -m release export-release release/${vars.language}.yml training/release/trained/model-last
        --dev corpus/release/dev.spacy --output training/release/exported --metrics metrics/release
        --gpu-id ${vars.gpu_id}
      - python -m release fit-perspective training/release/exported --assets assets
      - python -m release evaluate training/release/exported corpus/release --output metrics/release
    deps: ["release/${vars.language}.yml", training/release/trained/model-last, corpus/release]
    outputs: [training/release/exported, metrics/release]

  - name: ship
    help: Replace the pipeline in the language's package, unless that one is better on dev.
    script: ['python -m release ship release/${vars.language}.yml training/release/exported']

  - name: evaluate-shipped
    help: Score an installed pipeline on dev and the tests, which gives the model card's figures.
    script:
      - python -m release convert-release release/${vars.language}.yml --assets assets --output corpus/shipped
      - python -m release evaluate ${vars.shipped} corpus/shipped --output metrics/shipped

assets:
  # SemEval-2021 Task 5 and its raters' annotations: CC0, Pavlopoulos et al. 2021 and 2022.
  - dest: assets/toxic_spans/annotations.csv
    url: https://raw.githubusercontent.com/ipavlopoulos/toxic_spans/beaf170538df8275c3447b2e26070f2f82e55272/data/annotations.csv
    checksum: "cbc794bb7473c18c3f8bafe9ac31cfd4"
  - dest: assets/toxic_spans/comments.csv
    url: https://raw.githubusercontent.com/ipavlopoulos/toxic_spans/beaf170538df8275c3447b2e26070f2f82e55272/data/comments.csv
    checksum: "385198e7d650796582c7348d4d2fa613"
  - dest: assets/toxic_spans/spans.csv
    url: https://raw.githubusercontent.com/ipavlopoulos/toxic_spans/beaf170538df8275c3447b2e26070f2f82e55272/data/spans.csv
    checksum: "aa93d51a6e22531e294ccfcb6cc8c50f"
  - dest: assets/toxic_spans/tsd_test.csv
    url: https://raw.githubusercontent.com/ipavlopoulos/toxic_spans/beaf170538df8275c3447b2e26070f2f82e55272/SemEval2021/data/tsd_test.csv
    checksum: "e055fb79689e84c21529ae9c518481fe"
  - dest: assets/toxic_spans/tsd_train.csv
    url: https://raw.githubusercontent.com/ipavlopoulos/toxic_spans/beaf170538df8275c3447b2e26070f2f82e55272/SemEval2021/data/tsd_train.csv
    checksum: "5973ec67ffa7cba223bcfb618a4a136d"
  - dest: assets/toxic_spans/tsd_trial.csv
    url: https://raw.githubusercontent.com/ipavlopoulos/toxic_spans/beaf170538df8275c3447b2e26070f2f82e55272/SemEval2021/data/tsd_trial.csv
    checksum: "1de9c0631c1aba2b3f25ae97ad9d7e2c"
  # Toxic Civil Comments posts without spans: CC0, Jigsaw, sampled by Hallinan et al.
  - dest: assets/civil_comments/test_toxic.csv
    url: https://raw.githubusercontent.com/shallinan1/MarcoDetoxification/9ffb7fe0b373cc862d5a430a147dd3c07b9c9fdc/datasets/jigsaw_full_30/test_toxic.csv
    checksum: "ea82e61deeb89fb376ea943ecc9fe3ff"
  # OffendES: Plaza-del-Arco et al. 2021. Listed as both Apache-2.0 and CC BY-NC-SA 4.0.
  - dest: assets/offendes/test_set.tsv
    url: https://raw.githubusercontent.com/fmplaza/OffendES/3a15cde85f5aeb920da36737daa79982a6e8b88d/split_MeOffendES/test_set.tsv
    checksum: "b1e0538942e70f70b818458de2a31af8"
  - dest: assets/offendes/training_set.tsv
    url: https://raw.githubusercontent.com/fmplaza/OffendES/3a15cde85f5aeb920da36737daa79982a6e8b88d/split_MeOffendES/training_set.tsv
    checksum: "cf1eb93c89662d82dc577e4f18987ac1"
