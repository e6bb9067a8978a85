# frozen_string_literal: true

# Classifies samples by the nearest centroid: the mean of the samples that share a label.
#
#   ruby examples/nearest_centroid.rb [FILE.csv]
#
# Each row of the file is a sample, with its label in the last column. Without a file, the samples are made up.

require "rumo"

# Clouds of points, each scattered around a random centre of its own.
def make_samples(count: 100_000, features: 32, classes: 10)
  labels = Rumo::Int32.new(count).rand(classes)
  centres = Rumo::DFloat.new(classes, features).rand_norm
  [centres[labels, true] + Rumo::DFloat.new(count, features).rand_norm(0, 2), labels]
end

def read_samples(path)
  table = Rumo.load_csv(path)
  raise ArgumentError, "each row needs at least one feature and a label" if table.empty? || table.shape[1] < 2

  gaps = table.isnan.any?(axis: 1).where
  raise ArgumentError, "sample #{gaps[0] + 1} has a missing value" unless gaps.empty?

  [table[true, 0...-1], table[true, -1]]
rescue StandardError => e
  abort "Cannot use #{path}: #{e.message}"
end

# The label of the centroid nearest to each sample, and the squared distance to it.
def classify(samples, labels, classes)
  centroids = Rumo::DFloat[*classes.map { |label| samples[labels.eq(label).where, true].mean(axis: 0) }]

  # Every sample against every centroid. Rumo runs the line as one pass, and never stores the differences.
  distances = ((samples[true, :new, true] - centroids)**2).sum(axis: 2)

  [labels.class.cast(classes)[distances.argmin(axis: 1)], distances.min(axis: 1)]
end

def with_commas(number) = number.to_s.sub(/\d+/) { |whole| whole.gsub(/\B(?=(\d{3})+\z)/, ",") }

abort "Usage: #{$PROGRAM_NAME} [FILE.csv]" if ARGV.size > 1 || ARGV.first&.start_with?("-")

samples, labels = ARGV.empty? ? make_samples : read_samples(ARGV.first)
classes = labels.to_a.uniq.sort
samples.compute

started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
predictions, distances = classify(samples, labels, classes)
correct = predictions.eq(labels).count_true
total_distance = distances.sum
elapsed = Process.clock_gettime(Process::CLOCK_MONOTONIC) - started

percent = 100.0 * correct / labels.size
puts <<~REPORT
  Data:                   #{ARGV.first || "made up"} (#{samples.shape[1]} features, #{classes.size} classes)
  Correct:                #{with_commas(correct)} of #{with_commas(labels.size)} (#{percent.round(1)}%)
  Total squared distance: #{with_commas(format("%.3f", total_distance))}
  Time:                   #{(elapsed * 1000).round(1)} ms
  Threads:                #{Rumo.threads}
  Instruction set:        #{Rumo.simd}
REPORT
