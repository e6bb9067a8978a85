# frozen_string_literal: true

module Bench
  # A worker's answer for one job: the time of a call on the clock and in the processor,
  # and a digest of each array in the result.
  class Measurement
    # How far two results may differ, as a share of the largest value, by the bytes of a float. Integers are exact.
    TOLERANCES = { 0 => 0.0, 2 => 1e-2, 4 => 1e-3, 8 => 1e-9 }.freeze

    attr_reader :seconds, :cpu_seconds, :peak_bytes, :digests, :error

    def initialize(answer)
      @seconds, @cpu_seconds, @peak_bytes, @digests, @error =
        answer.values_at("seconds", "cpu_seconds", "peak_bytes", "digests", "error")
    end

    def agrees_with?(other)
      digests.size == other.digests.size && digests.zip(other.digests).all? { |pair| alike?(*pair) }
    end

    private

    def alike?(ours, theirs)
      tolerance = [ours, theirs].map { |digest| TOLERANCES.fetch(digest["float_bytes"]) }.max
      ours["shape"] == theirs["shape"] && close?(ours["probes"], theirs["probes"], tolerance) &&
        close?([ours["magnitude"]], [theirs["magnitude"]], [tolerance, TOLERANCES[8]].max)
    end

    def close?(ours, theirs, tolerance)
      limit = tolerance * (ours.select(&:finite?).map(&:abs).max || 0)
      ours.zip(theirs).all? { |one, other| one == other || (one - other).abs <= limit }
    end
  end
end
