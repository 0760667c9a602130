site_name: mkdocs-attention
site_description: Interactive figures of what a text classifier attends to
docs_dir: site_src

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.tabs, navigation.sections, navigation.footer, navigation.prune]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

nav:
  - The design space: index.md
  - Is attention an explanation?: explanation.md
  - Inside the model: inside.md
  - Language models: language.md
  - Manual:
      - manual/index.md
      - manual/concepts.md
      - manual/gallery.md
      - Writing:
          - manual/blocks.md
          - manual/prose.md
          - manual/editable.md
          - manual/what-if.md
          - manual/article.md
          - manual/methods.md
          - manual/language.md
          - manual/generation.md
          - manual/tasks.md
          - manual/inside.md
          - manual/study.md
      - Your data:
          - manual/corpora.md
          - manual/models.md
          - manual/training.md
          - manual/fine-tuning.md
          - manual/scale.md
      - Audits:
          - manual/screening.md
          - manual/threshold.md
          - manual/comparing.md
          - manual/shortcuts.md
          - manual/predict.md
      - Sharing:
          - manual/publishing.md
          - manual/addresses.md
          - manual/export.md
          - manual/python.md
          - manual/sphinx.md
          - manual/hosts.md
      - Reference:
          - Keys: manual/reference.md
          - Python API: manual/api.md
          - manual/performance.md
          - manual/architecture.md

exclude_docs: |
  /data/
  /diagrams/
  /hooks/
  /inside/

hooks: [site_src/hooks/compact.py]

extra_css: [styles/site.css]

markdown_extensions:
  - admonition
  - smarty
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true
  - toc:
      permalink: true

validation:
  anchors: warn

plugins:
  - search
  - attention:
      cache_dir: site_store
      article: true
      bibliography: references.bib
      reveal: true
      models:
        cautious: {source: demo, threshold: 0.1, positive: Relevant}
        gpt2: openai-community/gpt2
        marks: site_src/data/rationales.jsonl
        screener:
          source: google/flan-t5-base
          prompt: |-
            {text}

            Is this a randomized trial in people, or a systematic review of studies in people? Answer yes or no.
          labels: {Relevant: "yes", Not Relevant: "no"}
        smol: HuggingFaceTB/SmolLM2-135M-Instruct
        sst2: distilbert/distilbert-base-uncased-finetuned-sst-2-english
        t5: google-t5/t5-small
        vit: site_src/inside/vit.jsonl
      corpora:
        remarks: site_src/inside/remarks.csv
        reviews: site_src/data/reviews.csv
