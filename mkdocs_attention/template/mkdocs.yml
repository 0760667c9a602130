site_name: My classifier, explained
# Where it is published. On GitHub Pages: https://OWNER.github.io/REPOSITORY/
site_url: https://example.org/

theme:
  name: material
  font: false
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

plugins:
  - search
  - attention:
      # Results are saved here. Commit the folder, and the site builds without the model.
      # It holds no readable text from your documents.
      cache_dir: attention-store
      models:
        classifier: demo  # or a folder that `mkdocs-attention train` wrote, or a Hugging Face name
      corpora:
        abstracts: demo  # or a CSV, xlsx, RIS, nbib, JSON or Parquet file
