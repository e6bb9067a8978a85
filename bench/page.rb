# frozen_string_literal: true

require "etc"
require "fileutils"
require_relative "chart"
require_relative "suite"
require_relative "table"

module Bench
  # The page of one suite, with its chart.
  class Page
    def initialize(suite, comparisons, rivals)
      @suite = suite
      @comparisons = comparisons
      @rivals = rivals
      @chart = Chart.new(comparisons, rivals)
    end

    # Gives the path of the page.
    def write(folder)
      FileUtils.mkdir_p(folder)
      File.write(File.join(folder, "#{@suite.file}.svg"), @chart) unless @chart.empty?
      File.join(folder, "#{@suite.file}.md").tap { |path| File.write(path, self) }
    end

    def to_s
      parts = ["# #{@suite.title}", origin, (picture unless @chart.empty?), machine, procedure.chomp,
               *@comparisons.map { |comparison| Table.new(comparison) }]
      "#{parts.compact.join("\n\n")}\n"
    end

    private

    def origin
      others = (Suite::ALL - [@suite]).map { |other| "[#{other.title}](#{other.file}.md)" }
      "`GROUP=#{@suite.name} rake bench` writes this page. See also #{others.join(" and ")}."
    end

    def picture = "![#{@chart.title}](#{@suite.file}.svg)"

    def procedure = <<~TEXT
      ## Method

      - Each library runs in a process of its own, one at a time, on the same inputs and with its default threads.
      - A job is warmed up and then repeated for #{@suite.timing.rounds} rounds of at least #{@suite.timing.round} s, or fewer if it is slow. The time is the median
        round's, per call, by the wall clock. It includes allocation and garbage collection, and `compute` finishes each result.
      - The CPU time is that of the same round, in all threads of the process, whether they work or watch for work.
      - Results are checked against Rumo's: the shape, #{Library::PROBES} evenly spread elements, and the sum of all magnitudes.
        `≠` marks a result that differs, and `–` a job for which a library has no method.
      - A ratio of wall times above 1 means that Rumo is faster. Arrays are `DFloat` unless the title says otherwise.
        The code of every job is in `bench/jobs/`.
    TEXT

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
