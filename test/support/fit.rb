# frozen_string_literal: true

# Tests of how well a sample fits a distribution. A true sample fails one about once in ten thousand seeds.
module Fit
  private

  def normal_share(x) = Math.erfc(-x / Math.sqrt(2)) / 2

  # Kolmogorov and Smirnov's test, at every hundredth element. The block gives the share that lies below a value.
  def assert_fits_curve(sample)
    sorted = sample.sort
    distance = (0...sample.size).step(100).map { |rank| (yield(sorted[rank]) - ((rank + 0.5) / sample.size)).abs }.max

    assert_operator distance * Math.sqrt(sample.size), :<, 2.2
  end

  # Pearson's test, with the rare values pooled. The block gives the chance of a value.
  def assert_fits_counts(sample)
    cells = sample.bincount.to_a.each_with_index.map { |seen, value| [seen, yield(value) * sample.size] }
    common = cells.select { |_, expected| expected >= 10 }
    rest = [sample.size - common.sum(&:first), sample.size - common.sum(&:last)]
    statistic = [*common, rest].sum { |seen, expected| ((seen - expected)**2) / [expected, 1].max }

    assert_operator statistic, :<, common.size + (4 * Math.sqrt(2 * common.size)) + 10
  end
end
