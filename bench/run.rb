# frozen_string_literal: true

# Rumo's benchmark: `rake bench`. README.md, in this folder, has the options and says how to add a job.

require "tmpdir"
require_relative "comparison"
require_relative "page"
require_relative "suite"

only = Regexp.new(ENV.fetch("ONLY", ""))
wanted = ENV.fetch("GROUP", "").split(",")
chosen = Bench::Suite::ALL.to_h { |suite| [suite, suite.select(wanted, only)] }.reject { |_, groups| groups.empty? }
if chosen.empty?
  choices = Bench::Suite::ALL.map { |suite| "#{suite.name} (#{suite.group_names.join(", ")})" }
  abort "No job matches. The groups are #{choices.join(" and ")}."
end

rivals, absent = [Bench::Library.numpy, Bench::Library.numo].partition(&:version)
absent.each { |library| warn "#{library.name} is not installed, and is left out." }

faults = chosen.flat_map do |suite, groups|
  comparisons = Dir.mktmpdir("rumo-bench") do |folder|
    inputs = Bench::Inputs.new(folder)
    groups.map do |group|
      Bench::Comparison.new(group, rivals, inputs, suite.timing).tap { |one| puts Bench::Table.new(one), "" }
    end
  end

  # Only a whole run of a suite may replace its published figures.
  is_whole = suite.among?(wanted) && only.source.empty?
  folder = File.expand_path(is_whole ? "../docs" : "../tmp/benchmark", __dir__)
  puts "Wrote #{Bench::Page.new(suite, comparisons, rivals).write(folder)}"
  comparisons.flat_map(&:faults)
end
abort faults.join("\n") if faults.any?
