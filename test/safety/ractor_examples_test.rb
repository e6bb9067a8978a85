# frozen_string_literal: true

require "json"
require "yaml"
require "stringio"
require "tmpdir"
require_relative "support/safety_test_case"
require_relative "../support/examples"
require_relative "../../ext/rumo/gen/table"

# Runs every documented example inside a Ractor, where a constant or method that is not shareable fails.
class RactorExamplesTest < SafetyTestCase
  # Stands in for the test, which cannot enter a Ractor.
  class Reader
    include Examples

    # The blocks share their variables. Gives the number of claims that held, or the first failure.
    def read(blocks)
      @claims = 0
      scope = empty_scope
      keeping_settings { blocks.each { |block| run_example(block, scope) } }
      @claims
    rescue StandardError, ScriptError => e
      "#{e.class}: #{e.message} in\n#{blocks.first}"
    end

    private

    def assert(holds, message) = holds ? @claims += 1 : raise(message)

    # Before Ruby 3.4 a Ractor cannot load a library, so this file has loaded those that the examples name.
    def require(_library) = false
  end

  def test_the_examples_of_the_reference
    assert_hold_in_a_ractor(RumoGenerator::Table.new.operations.filter_map(&:example).map { |example| [example] })
  end

  def test_the_examples_of_the_manual
    assert_hold_in_a_ractor(Examples::PAGES.map { |page| Examples.blocks_of(page) })
  end

  def test_a_struct_of_the_main_ractor_works_in_another
    isolated do
      Warning[:experimental] = false
      point = Rumo::Struct.new { int8 "x" }

      assert_equal [7], value_of(Ractor.new(point) { |type| type[[1]].tap { |points| points.x = 7 }.x.to_a })
    end
  end

  private

  def assert_hold_in_a_ractor(programs)
    isolated do
      Warning[:experimental] = false
      # Another test may have defined an example's constant, and Ruby 3.1 deadlocks if a Ractor warns of that.
      $VERBOSE = nil
      ractor = -> { Ractor.new(programs) { |all| all.map { |blocks| Reader.new.read(blocks) } } }
      outcomes = Dir.mktmpdir { |folder| Dir.chdir(folder) { value_of(ractor.call) } }

      assert_empty outcomes.grep(String)
      assert_operator outcomes.sum, :>=, programs.join("\n").scan(Examples::CLAIM).size
    end
  end
end
