title: detox-spans
description: >-
  Trains and packages a tagger of toxic spans, and trains ensembles that classify offensive posts.
  Set a variable like this: spacy project run all . --vars.steps 2000

vars:
  # A folder to copy the assets from, laid out like assets/. If empty, they are downloaded.
  data_dir: ""
  seed: 0

  # The tagger.
  config: configs/minilm.cfg
  # A Hugging Face model's name, or a folder.
  encoder: sentence-transformers/all-MiniLM-L6-v2
  steps: 1000
  eval_frequency: 250
  learn_rate: 0.0001
  # Lower it if the dev set has as many clean posts as your traffic.
  min_threshold: 0.5
  # The package is called en_<name>.
  name: toxic_spans
  version: 0.1.0

  # The classifiers: a plan, the ensemble in it to assemble, and how many members train at once.
  plan: configs/ensembles/small.yml
  ensemble: ensemble
  jobs: 1
  offendes_sample: 1500

  # Your own posts: `table` for the workflow `own`, `labelled_table` for `own-textcat`.
  table: examples/sample_posts.csv
  labelled_table: examples/sample_posts_es.csv
  encoding: utf-8
  text_column: text
  spans_column: spans
  label_column: label
  labels_file: ""
  offensive_labels: 1,true,yes,offensive,OFP,OFG
  other_labels: 0,false,no,not offensive,NOE

directories: [metrics, packages]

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
  # OffendES: Plaza-del-Arco et al. 2021. Listed as both Apache-2.0 and CC BY-NC-SA 4.0.
  - dest: assets/offendes/test_set.tsv
    url: https://raw.githubusercontent.com/fmplaza/OffendES/3a15cde85f5aeb920da36737daa79982a6e8b88d/split_MeOffendES/test_set.tsv
    checksum: "b1e0538942e70f70b818458de2a31af8"
  - dest: assets/offendes/training_set.tsv
    url: https://raw.githubusercontent.com/fmplaza/OffendES/3a15cde85f5aeb920da36737daa79982a6e8b88d/split_MeOffendES/training_set.tsv
    checksum: "cf1eb93c89662d82dc577e4f18987ac1"

workflows:
  all:
    - fetch
    - convert
    - train-cross-entropy
    - train-dice
    - tune
    - export
    - evaluate
    - package
    - convert-offendes
    - train-ensemble
    - assemble
  demo: [make-demo, run-demo]
  own: [convert-table, train-cross-entropy, train-dice, tune, export, evaluate, package]
  own-textcat: [convert-labelled, train-ensemble, assemble]
  table2: [fetch, convert-table2, train-table2]
  paper-textcat: [fetch, convert-paper-textcat, train-paper-textcat]
  release: [fetch, convert, train-cross-entropy, train-dice, tune, export, evaluate, ship]

commands:
  - name: fetch
    help: Fetch the data and verify its checksums.
    script:
      - python -m detox_spacy.apps.workflow fetch --data-dir "${vars.data_dir}"
    deps: [project.yml]
    outputs: [assets/toxic_spans, assets/offendes]
    no_skip: true

  - name: convert
    help: Make the train, strict dev and test corpora, and the paper's Div-A and Div-B.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert assets/toxic_spans --output corpus
        --seed ${vars.seed}
    deps: [assets/toxic_spans]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy, corpus/div_a, corpus/div_b]

  - name: convert-table
    help: Make the train, dev and test corpora from your own table.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-table "${vars.table}" --output corpus
        --text-column "${vars.text_column}" --spans-column "${vars.spans_column}"
        --encoding ${vars.encoding} --seed ${vars.seed}
    deps: ["${vars.table}"]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy]

  - name: train-cross-entropy
    help: Train the tagger with cross-entropy.
    script:
      - >-
        python -m spacy train "${vars.config}" --paths.encoder "${vars.encoder}"
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --system.seed ${vars.seed}
        --training.optimizer.learn_rate.total_steps ${vars.steps}
        --training.optimizer.learn_rate.initial_rate ${vars.learn_rate}
        --training.eval_frequency ${vars.eval_frequency} --output training/cross-entropy
        --components.detox_tagger.loss.@losses detox.CrossEntropyLoss.v1
    deps: ["${vars.config}", corpus/train.spacy, corpus/dev.spacy]
    outputs: [training/cross-entropy/model-best]

  - name: train-dice
    help: Train the tagger with self-adjusting dice loss.
    script:
      - >-
        python -m spacy train "${vars.config}" --paths.encoder "${vars.encoder}"
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --system.seed ${vars.seed}
        --training.optimizer.learn_rate.total_steps ${vars.steps}
        --training.optimizer.learn_rate.initial_rate ${vars.learn_rate}
        --training.eval_frequency ${vars.eval_frequency} --output training/dice
        --components.detox_tagger.loss.@losses detox.DiceLoss.v1
    deps: ["${vars.config}", corpus/train.spacy, corpus/dev.spacy]
    outputs: [training/dice/model-best]

  - name: tune
    help: Fit each tagger's calibration, decoder and threshold on dev, and keep the better one.
    script:
      - >-
        python -m detox_spacy.apps.workflow tune
        training/cross-entropy/model-best training/dice/model-best
        --dev corpus/dev.spacy --output training/tuned --metrics metrics/tune.json
        --min-threshold ${vars.min_threshold}
    deps: [training/cross-entropy/model-best, training/dice/model-best, corpus/dev.spacy]
    outputs: [training/tuned, metrics/tune.json]

  - name: export
    help: Export to int8 ONNX, and check the agreement with PyTorch on dev.
    script:
      - >-
        python -m detox_spacy.apps.workflow export training/tuned
        --dev corpus/dev.spacy --output training/exported --metrics metrics/export.json
    deps: [training/tuned, corpus/dev.spacy]
    outputs: [training/exported, metrics/export.json]

  - name: evaluate
    help: Score the exported pipeline on the test corpus.
    script:
      - >-
        python -m spacy evaluate training/exported corpus/test.spacy --spans-key toxic
        --output metrics/test.json
    deps: [training/exported, corpus/test.spacy]
    outputs: [metrics/test.json]

  - name: package
    help: Build a wheel of the exported pipeline in packages/.
    script:
      - >-
        python -m spacy package training/exported packages --name ${vars.name}
        --version ${vars.version} --build none --force
      # spaCy's own build makes a new environment, which needs the network.
      - >-
        python -m build packages/en_${vars.name}-${vars.version} --wheel --no-isolation --quiet
        --outdir packages
    deps: [training/exported]
    outputs: ["packages/en_${vars.name}-${vars.version}-py3-none-any.whl"]

  - name: ship
    help: Replace the pipeline in detox_spans/ with the exported one. No other step writes there.
    script:
      - python -m detox_spacy.apps.workflow ship training/exported detox_spans
    deps: [training/exported]
    outputs: [detox_spans/meta.json]
    no_skip: true

  - name: convert-offendes
    help: Split a stratified sample of OffendES 72:8:20.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-offendes assets/offendes
        --output corpus/textcat --sample ${vars.offendes_sample} --seed ${vars.seed}
    deps: [assets/offendes]
    outputs: [corpus/textcat]

  - name: convert-labelled
    help: Split your own labelled posts, or OffendMEX, 72:8:20.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-labelled "${vars.labelled_table}"
        --output corpus/textcat --encoding ${vars.encoding} --seed ${vars.seed}
        --text-column "${vars.text_column}" --label-column "${vars.label_column}"
        --labels-file "${vars.labels_file}"
        --offensive-labels "${vars.offensive_labels}" --other-labels "${vars.other_labels}"
    deps: ["${vars.labelled_table}"]
    outputs: [corpus/textcat]
    # The labels file is optional, so it cannot be listed in deps.
    no_skip: true

  # The training steps below keep their own cache, member by member.
  - name: train-ensemble
    help: Train the plan's unfinished members, and compare them and their ensembles.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-ensembles "${vars.plan}" --jobs ${vars.jobs}
        --corpus corpus/textcat --output training/textcat --metrics metrics/textcat.json
    deps: ["${vars.plan}", corpus/textcat]
    outputs: [training/textcat/held_out.spacy, metrics/textcat.json]
    no_skip: true

  - name: assemble
    help: Fit the stacker, and save the whole ensemble as one pipeline.
    script:
      - python -m spacy assemble "training/textcat/${vars.ensemble}.cfg" training/ensemble
    deps: ["training/textcat/${vars.ensemble}.cfg", training/textcat/held_out.spacy]
    outputs: [training/ensemble/config.cfg, training/ensemble/detox_stacker]

  - name: convert-table2
    help: Split 4,000 OffendES training posts 72:8:20, and sample 3,000 official test posts.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-offendes assets/offendes
        --output corpus/table2 --sample 4000 --test-sample 3000 --seed ${vars.seed}
    deps: [assets/offendes]
    outputs: [corpus/table2]

  - name: train-table2
    help: Rerun the paper's Table 2 with eight MiniLM members, on a CPU.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-ensembles configs/ensembles/table2.yml
        --jobs ${vars.jobs} --corpus corpus/table2 --output training/table2
        --metrics metrics/table2.json
    deps: [configs/ensembles/table2.yml, corpus/table2]
    outputs: [metrics/table2.json]
    no_skip: true

  - name: convert-paper-textcat
    help: Split the whole OffendES training set 72:8:20.
    script:
      - >-
        python -m detox_spacy.apps.workflow convert-offendes assets/offendes
        --output corpus/paper_textcat --seed ${vars.seed}
    deps: [assets/offendes]
    outputs: [corpus/paper_textcat]

  - name: train-paper-textcat
    help: Train and compare the five ensembles of the paper's Table 2, on BETO.
    script:
      - >-
        python -m detox_spacy.apps.workflow train-ensembles configs/ensembles/paper.yml
        --jobs ${vars.jobs} --corpus corpus/paper_textcat --output training/paper_textcat
        --metrics metrics/paper_textcat.json
    deps: [configs/ensembles/paper.yml, corpus/paper_textcat]
    outputs: [metrics/paper_textcat.json]
    no_skip: true

  - name: make-demo
    help: Copy this project to demo/, with sample posts for data and a tiny encoder.
    script:
      - python -m detox_spacy.apps.workflow make-demo --output demo
    deps: [project.yml, configs, examples/sample_posts.csv, examples/sample_posts_es.csv]
    outputs: [demo/project.yml, demo/configs, demo/data, demo/encoder]

  - name: run-demo
    help: Run the `all` workflow in demo/, offline.
    script:
      - python -m spacy project run all demo
    deps: [demo/project.yml]
    outputs: [demo/packages]
    no_skip: true
