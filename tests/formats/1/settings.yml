cache_dir: store
models: {first: model}
corpora: {reviews: reviews.csv}
