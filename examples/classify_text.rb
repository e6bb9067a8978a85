# frozen_string_literal: true

# Sorts documents into topics, by TF-IDF and logistic regression on a sparse matrix.
#
#   ruby examples/classify_text.rb

require "rumo"

DOCUMENTS = 20_000
LENGTH = 100
VOCABULARY = 50_000
TOPICS = 4

# Words are numbers, and as in any language a few are very common. One in eight is of its document's topic.
rng = Rumo::RandomGenerator.new(3)
topics = rng.integers(DOCUMENTS, high: TOPICS)
words = rng.choice(VOCABULARY, DOCUMENTS, LENGTH, weights: 1 / Rumo::DFloat.new(VOCABULARY).seq(10))
jargon = (words + ((topics[true, :new] + 1) * 1000)) % VOCABULARY
words = Rumo.where(rng.uniform(DOCUMENTS, LENGTH) < 0.125, jargon, words)

# A row for each document and a column for each word, which would take 8 GB if it were dense. Repeats add up.
documents = Rumo::Int32.new(DOCUMENTS).seq.repeat(LENGTH)
counts = Rumo::Sparse.from_entries(documents, words.flatten, 1.0, shape: [DOCUMENTS, VOCABULARY])

def tf_idf(counts, rarity)
  weighted = Rumo::NMath.log1p(counts) * rarity
  weighted / weighted.norm(axis: 1, keepdims: true)
end

# Gradient descent with momentum, on the mean cross-entropy.
def fit(features, targets, steps: 100, rate: 100)
  weights = velocity = Rumo::DFloat.zeros(features.shape.last, targets.shape.last)
  steps.times do
    errors = features.dot(weights).softmax(axis: 1) - targets
    velocity = (0.9 * velocity) + features.transpose.dot(errors / errors.shape.first)
    weights -= rate * velocity
  end
  weights
end

seen = 0...16_000
unseen = 16_000...DOCUMENTS
rarity = Rumo::NMath.log((seen.size + 1.0) / (counts[seen, true].count_nonzero(axis: 0) + 1))
features = tf_idf(counts, rarity)
weights = fit(features[seen, true], Rumo::DFloat.eye(TOPICS).gather(topics[seen]))
guesses = features[unseen, true].dot(weights).argmax(axis: 1)

puts "Right for #{(100 * guesses.eq(topics[unseen]).mean).round}% of the documents that it has not seen."
puts "The matrix stores #{counts.nnz} of its #{counts.size} elements."
