# frozen_string_literal: true

require_relative "group"
require_relative "inputs"
require_relative "library"

module Bench
  # The measurements of one group of jobs, in Rumo and in its rivals.
  class Comparison
    attr_reader :group, :rumo, :rivals, :one_thread

    def initialize(group, rivals, inputs, timing)
      @group = group
      @rumo = Library.rumo
      # Between calls that are far apart, waiting threads could cost more than the work.
      @one_thread = Library.rumo("One thread", "RUMO_THREADS" => "1") if group.pauses?
      @rivals = group.against_itself? ? [Library.rumo("Fusion off", "RUMO_FUSION" => "0")] : [*rivals, *one_thread]
      @measurements = libraries.to_h { |library| [library, measure(library, inputs, timing)] }
    end

    def libraries = [rumo, *rivals]

    # Nil if the library has no code for the job.
    def measurement(job, library) = @measurements.fetch(library)[job]

    # How many times as fast as `baseline` the library is, if both ran the job.
    def speed_up(job, baseline, library = rumo)
      theirs, ours = [baseline, library].map { |one| measurement(job, one)&.seconds }
      theirs / ours if theirs && ours
    end

    # How many times the CPU time of one thread Rumo takes.
    def cpu_ratio(job)
      ours, alone = [rumo, one_thread].map { |one| measurement(job, one).cpu_seconds }
      ours / alone if ours && alone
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

    private

    def measure(library, inputs, timing)
      # Peak memory belongs to a process, so where it is reported each job gets its own.
      batches = group.against_itself? ? group.jobs.each_slice(1) : [group.jobs]
      batches.map { |jobs| library.measure(jobs, inputs, **timing.to_h, **group.surroundings) }.reduce(:merge)
    end
  end
end
