# frozen_string_literal: true

require "tmpdir"
require_relative "../test_helper"
require_relative "../../bench/comparison"
require_relative "../../bench/page"

# The benchmark's check of results. Nothing here depends on a time.
class BenchmarkTest < Minitest::Test
  BRIEFLY = Bench::Suite::Timing.new(0.002, 1, 0)

  def test_only_equal_results_agree_and_errors_are_reported
    codes = ["n1000 * 2", "n1000 + n1000", "n1000.reverse * 2", "(n1000 * 2).reshape(10, 100)",
             "(n1000 * 2).tap { |all| all[1] += 1 }", "n1000.no_such_method"]
    jobs = codes.map { |code| Bench::Job.new(code, code) }
    first, *others, broken = Dir.mktmpdir do |folder|
      Bench::Library.rumo.measure(jobs, Bench::Inputs.new(folder), **BRIEFLY.to_h, live_objects: 10).values
    end

    assert_equal([true, false, false, false], others.map { |other| first.agrees_with?(other) })
    assert_match(/NoMethodError/, broken.error)
  end

  def test_every_file_of_jobs_is_a_group
    files = Dir.children(File.expand_path("../../bench/jobs", __dir__))

    assert_equal files.sort, Bench::Suite::ALL.flat_map(&:groups).map { |group| "#{group.name}.rb" }.sort
  end

  def test_a_name_selects_a_suite_or_a_group
    operations, applications = Bench::Suite::ALL

    assert_equal applications.group_names, applications.select(%w[applications], //).map(&:name)
    assert_equal %w[sizes], operations.select(%w[applications sizes], //).map(&:name)
    assert_equal([false, true], Bench::Suite::ALL.map { |suite| suite.among?(%w[applications sizes]) })
  end

  def test_a_server_is_compared_with_one_thread
    group = Bench::Group.new("server").matching(/absolute error/)
    Dir.mktmpdir do |folder|
      comparison = Bench::Comparison.new(group, [], Bench::Inputs.new(folder), BRIEFLY)
      page = File.read(Bench::Page.new(Bench::Suite::ALL.last, [comparison], []).write(folder), encoding: "UTF-8")

      assert_empty comparison.faults
      assert_includes page, "CPU, Rumo ÷ One thread"
      assert_match(/^\| mean absolute error, 5000 \|( +[\d.]+( [mµn]?s|×) \|){6}$/, page)
    end
  end
end
