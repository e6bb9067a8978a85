# frozen_string_literal: true

require_relative "group"
require_relative "inputs"
require_relative "library"

module Bench
  # The measurements of one group of jobs, in Rumo and in its rivals.
  class Comparison
    attr_reader :group, :rumo, :rivals

    def initialize(group, rivals, inputs)
      @group = group
      @rumo = Library.rumo
      @rivals = group.against_itself? ? [Library.rumo("Fusion off", fusion: false)] : rivals
      # Peak memory belongs to a process, so where it is reported each job gets its own.
      batches = group.against_itself? ? group.jobs.each_slice(1) : [group.jobs]
      @measurements = libraries.to_h do |library|
        [library, batches.map { |jobs| library.measure(jobs, inputs) }.reduce(:merge)]
      end
    end

    def libraries = [rumo, *rivals]

    # Nil if the library has no code for the job.
    def measurement(job, library) = @measurements.fetch(library)[job]

    # How many times as fast as `baseline` the library is, if both ran the job.
    def speed_up(job, baseline, library = rumo)
      theirs, ours = [baseline, library].map { |one| measurement(job, one)&.seconds }
      theirs / ours if theirs && ours
    end

    def speed_ups(baseline, library = rumo) = group.jobs.filter_map { |job| speed_up(job, baseline, library) }

    # The geometric mean, if there is anything to take it of.
    def mean_speed_up(baseline, library = rumo)
      ratios = speed_ups(baseline, library)
      Math.exp(ratios.sum { |ratio| Math.log(ratio) } / ratios.size) if ratios.any?
    end

    def differs?(job, library)
      ours, theirs = [rumo, library].map { |one| measurement(job, one) }
      library != rumo && [ours, theirs].all? { |one| one&.digests } && !ours.agrees_with?(theirs)
    end

    # Numo's errors and differences are shown in the table but are no fault of Rumo's: its float sums drift.
    def faults
      group.jobs.product(libraries.reject(&:numo?)).filter_map do |job, library|
        fault = differs?(job, library) ? "the result differs from Rumo's" : measurement(job, library)&.error
        "#{job.title} (#{library.name}): #{fault}" if fault
      end
    end
  end
end
