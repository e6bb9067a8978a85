# frozen_string_literal: true

require_relative "group"

module Bench
  # Groups that are timed alike and published together, as one page with its own hardware and chart.
  class Suite
    # Each job is warmed up, and then timed in `rounds` of at least `round` seconds, or until `patience` runs out.
    Timing = Struct.new(:round, :rounds, :patience)

    attr_reader :name, :title, :file, :timing, :group_names

    def initialize(name, title:, file:, timing:, groups:)
      @name = name
      @title = title
      @file = file
      @timing = timing
      @group_names = groups
    end

    # A round beside a large heap must be long enough to hold its share of the rare, slow collections.
    ALL = [
      new("operations", title: "Benchmark", file: "benchmark", timing: Timing.new(0.07, 3, 0.6),
                        groups: %w[arithmetic reductions indexing sorting products sizes expressions routines files
                                   fusion linalg signals sparse]),
      new("applications", title: "Benchmark of applications", file: "benchmark-applications",
                          timing: Timing.new(0.3, 3, 1.5),
                          groups: %w[everyday everyday_in_app programs programs_in_app server])
    ].freeze

    def groups = group_names.map { |group_name| Group.new(group_name) }

    # Whether a list of names of suites and groups asks for all of it. An empty list asks for everything.
    def among?(names) = names.empty? || names.include?(name) || (group_names - names).empty?

    # The groups that `names` asks for, with only the jobs whose titles match.
    def select(names, pattern)
      groups.filter_map { |group| group.matching(pattern) if among?(names) || names.include?(group.name) }
    end
  end
end
