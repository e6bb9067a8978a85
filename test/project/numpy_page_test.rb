# frozen_string_literal: true

require "tmpdir"
require_relative "../test_helper"
require_relative "../support/examples"

# Runs the Rumo column of the tables in docs/numpy.md.
class NumpyPageTest < RumoTest
  PAGE = "docs/numpy.md"
  ARRAYS = Examples.blocks_of(PAGE).first

  # The calls in each of the two cells.
  ROWS = Examples.text_of(PAGE).scan(/^\| (`.*`) \| (`.*`) \|$/).map do |cells|
    cells.map { |cell| cell.scan(/`(.+?)`/).map { |(call)| call.gsub("\\|", "|") } }
  end

  # Where the page's short names are known.
  class Reader
    include Rumo

    def run(call) = [ARRAYS, call].each_with_object(binding).map { |code, scope| scope.eval(code) }.last
  end

  def test_every_row_is_read_and_pairs_its_calls
    assert_equal Examples.text_of(PAGE).scan(/^\| `/).size, ROWS.size
    assert_empty(ROWS.reject { |numpy, rumo| numpy.size == rumo.size })
  end

  def test_every_call_gives_a_result
    Dir.mktmpdir do |folder|
      Dir.chdir(folder) do
        results = ROWS.flat_map(&:last).to_h { |call| [call, context(call) { Reader.new.run(call) }] }

        assert_empty results.select { |_, result| result.nil? }.keys.grep_v(/save_|srand/)
      end
    end
  end
end
