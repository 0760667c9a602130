# An audit of the demo model on real abstracts. `make example` prepares the data and builds it.
# The abstracts belong to their publishers: read the site yourself, and do not publish it.
site_name: An audit of the screening model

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

nav: [index.md, habits.md, faithfulness.md]

plugins:
  - search
  - attention:
      reveal: true
      models:
        screening: demo
      corpora:
        abstracts: data/abstracts.csv
