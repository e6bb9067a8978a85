# frozen_string_literal: true

# Rumo's benchmark: `rake bench`. README.md, in this folder, has the options and says how to add a job.

require "fileutils"
require "tmpdir"
require_relative "chart"
require_relative "comparison"
require_relative "page"

only = Regexp.new(ENV.fetch("ONLY", ""))
wanted = ENV.fetch("GROUP", "").split(",")
groups = Bench::Group.all.filter_map { |group| group.matching(only) if wanted.empty? || wanted.include?(group.name) }
abort "No job matches. The groups are #{Bench::Group::NAMES.join(", ")}." if groups.empty?

rivals, absent = [Bench::Library.numpy, Bench::Library.numo].partition(&:version)
absent.each { |library| warn "#{library.name} is not installed, and is left out." }

comparisons = Dir.mktmpdir("rumo-bench") do |folder|
  inputs = Bench::Inputs.new(folder)
  groups.map do |group|
    Bench::Comparison.new(group, rivals, inputs).tap { |comparison| puts Bench::Table.new(comparison), "" }
  end
end

# Only a whole run may replace the published figures.
is_whole = wanted.empty? && only.source.empty?
folder = File.expand_path(is_whole ? "../docs" : "../tmp/benchmark", __dir__)
FileUtils.mkdir_p(folder)
chart = Bench::Chart.new(comparisons, rivals)
File.write(File.join(folder, "benchmark.svg"), chart) unless chart.empty?
File.write(File.join(folder, "benchmark.md"), Bench::Page.new(comparisons, rivals, chart))
puts "Wrote #{File.join(folder, "benchmark.md")}"

faults = comparisons.flat_map(&:faults)
abort faults.join("\n") if faults.any?
