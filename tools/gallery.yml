# The gallery's block for each idiom.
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
metrics: |
  model: demo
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
