# An audit of a screening model for a real review. `make example` prepares the data, trains the
# model and builds this. The page shows abstracts, which belong to their publishers: share it
# with your team or funder, and do not put it on the web.
site_name: Audit of a screening model
use_directory_urls: false

theme:
  name: material
  font: false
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

markdown_extensions: [smarty]
extra_css: [audit.css]

plugins:
  - attention:
      article: true
      bibliography: references.bib
      reveal: true
      models:
        screener: data/model
        baseline: data/model/baseline
      corpora:
        records: data/records.csv
