# frozen_string_literal: true

require "tmpdir"
require_relative "../test_helper"
require_relative "../support/examples"
require_relative "../../ext/rumo/gen/numpy_page"

# Runs the Rumo column of the tables in docs/numpy.md.
class NumpyPageTest < RumoTest
  PAGE = "docs/numpy.md"
  ARRAYS = Examples.blocks_of(PAGE).first

  EQUIVALENTS = RumoGenerator::NumpyPage.new.equivalents

  # Where the page's short names are known.
  class Reader
    include Rumo

    def run(call) = [ARRAYS, call].each_with_object(binding).map { |code, scope| scope.eval(code) }.last
  end

  def test_every_row_is_read
    assert_empty Examples.text_of(PAGE).lines.grep(/^\| `/).grep_v(RumoGenerator::NumpyPage::ROW)
  end

  def test_calls_that_do_not_pair_up_are_refused
    page = RumoGenerator::NumpyPage.new("| `np.sum(a)`, `np.prod(a)` | `a.sum` |")

    assert_match(/do not pair up/, assert_raises(ArgumentError) { page.equivalents }.message)
  end

  def test_the_reference_leads_from_a_name_to_the_right_entry
    index = Examples.text_of("docs/api/README.md")
    links = { "std" => "reductions.md#stddev", "flatnonzero" => "logic.md#where", "where" => "arithmetic.md#rumowhere",
              "shuffle" => "random.md#randomgeneratorshuffle", "svd" => "linalg.md#linalgsvd",
              "add" => "arithmetic.md", "toarray" => "sparse.md#sparseto_dense" }

    links.each { |name, link| assert_match(/^\| `#{name}` \|.*\(#{link}\) \|$/, index) }
  end

  def test_every_call_gives_a_result
    Dir.mktmpdir do |folder|
      Dir.chdir(folder) do
        results = EQUIVALENTS.map(&:rumo).to_h { |call| [call, context(call) { Reader.new.run(call) }] }

        assert_empty results.select { |_, result| result.nil? }.keys.grep_v(/save_|srand/)
      end
    end
  end
end
