# frozen_string_literal: true

require "etc"
require_relative "table"

module Bench
  # The text of benchmark.md.
  class Page
    METHOD = <<~TEXT.freeze
      ## Method

      - Each library runs in a process of its own, one at a time, on the same inputs and with its default threads.
      - A job is warmed up and then repeated for #{Library::TIMING[:rounds]} rounds of at least #{Library::TIMING[:round]} s, or fewer if it is slow. The time is the median
        round's, per call, by the wall clock. It includes allocation and garbage collection, and `compute` finishes each result.
      - Results are checked against Rumo's: the shape, #{Library::PROBES} evenly spread elements, and the sum of all magnitudes.
        `≠` marks a result that differs, and `–` a job for which a library has no method.
      - A ratio above 1 means that Rumo is faster. Arrays are `DFloat` unless the title says otherwise.
        The code of every job is in `bench/jobs/`.
    TEXT

    def initialize(comparisons, rivals, chart)
      @comparisons = comparisons
      @rivals = rivals
      @chart = chart
    end

    def to_s
      parts = ["# Benchmark", "`rake bench` writes this page.", (picture unless @chart.empty?), machine, METHOD.chomp,
               *@comparisons.map { |comparison| Table.new(comparison) }]
      "#{parts.compact.join("\n\n")}\n"
    end

    private

    def picture = "![#{@chart.title}](benchmark.svg)"

    def machine
      facts = { "Processor" => "#{processor}, #{Etc.nprocessors} cores",
                "Ruby" => "#{RUBY_VERSION} on #{RUBY_PLATFORM}",
                "Rumo" => "#{Rumo::VERSION}, with #{Rumo.threads} threads and #{Rumo.simd}",
                **@rivals.to_h { |rival| [rival.name, rival.version] } }
      ["## Hardware and versions", "", *facts.map { |name, fact| "- #{name}: #{fact}" }].join("\n")
    end

    def processor
      return `sysctl -n machdep.cpu.brand_string`.strip if RUBY_PLATFORM.include?("darwin")

      model = File.read("/proc/cpuinfo")[/^model name\s*: (.+)/, 1] if File.exist?("/proc/cpuinfo")
      model || RbConfig::CONFIG["host_cpu"]
    end
  end
end
