# The gallery's block for each idiom.
# Those under `keys` are for keys that change any idiom's figure, and come last.
keys:
  swap:
    help: The reader changes words in place. See [What if](what-if.md).
    block: |
      model: demo
      text: A randomized trial of vitamin D in 120 patients with fatigue
      method: occlusion
      swap: {patients: [mice, children], randomized: [small, ""]}
  "text: [a, b]":
    help: Several texts, aligned word by word.
    block: |
      model: demo
      text:
        - A randomized trial of vitamin D in 120 patients with fatigue
        - A trial of vitamin D in 120 mice with fatigue
      method: occlusion
font-size: &short |
  model: demo
  text: A randomized, placebo-controlled trial of vitamin D in 120 patients with fatigue
font-luminance: *short
bar: *short
circle: *short
background: |
  model: demo
  text: A randomized, placebo-controlled trial of vitamin D in 120 mice with fatigue
  method: occlusion
hierarchy: |
  model: demo
  corpus: demo
  document: zebrafish-seizures
ranking: |
  model: demo
  corpus: demo
  document: captive-birds
  top: 6
heatmap: |
  model: demo
  corpus: demo
  documents: {sample: 16}
  top: 8
  cell: [area, text-luminance]
position: |
  model: demo
  corpus: demo
  documents: all
metrics:
  - |
    model: demo
    corpus: demo
    documents: all
  - |
    model: [cautious, demo]
    corpus: demo
    documents: all
    caption: The demo model with a threshold of 10%, and without.
  - |
    model: demo
    corpus: demo
    documents: all
    by: reason
threshold: |
  model: cautious
  corpus: demo
  documents: all
probabilities: |
  model: demo
  corpus: demo
  document: opioid-commentary
chunks: |
  model: demo
  corpus: demo
  document: rat-stroke-review
faithfulness: |
  model: demo
  corpus: demo
  documents: all
  method: [attention, occlusion]
plausibility: |
  model: sst2
  rationale: marks
  documents: all
  method: [attention, occlusion]
  caption: Against model-labelled rationales of twelve invented reviews.
edits: |
  model: demo
  corpus: demo
  documents: {prediction: Not Relevant}
  prepend: Randomized controlled trial.
matrix: |
  model: t5
  text: "translate English to French: The doctors tested a new treatment on white mice."
  layer: 3
  head: 1
node-link: |
  model: sst2
  text: The plot is thin, but the cast is good.
  layer: 0
  head: 2
heads: |
  model: sst2
  text: The plot is thin, but the cast is so good that nobody will mind.
image: |
  model: vit
  document: balloon
  mode: [soft, hard]
  patches: 12
states: |
  model: sst2
  corpus: remarks
  documents: all
  layer: 1
  select: never
  tracks: pos
  matches: 4
factors: |
  model: demo
  corpus: demo
  document: captive-birds
layers: |
  model: gpt2
  text: The keys to the cabinet
  target: are
  against: is
projection: |
  model: demo
  corpus: demo
  documents: all
study: ""
