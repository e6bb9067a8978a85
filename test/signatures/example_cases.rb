# frozen_string_literal: true

require "fileutils"
require_relative "../test_helper"
require_relative "../support/examples"
require_relative "support/call_recorder"
require_relative "support/signature_check"

# Holds the signatures in sig/ to the calls that the examples of the reference and the manual make.
class SignatureCases < Minitest::Test
  include Examples

  TABLE = RumoGenerator::Table.new
  RECORDER = CallRecorder.new(TABLE)
  FOLDER = File.join(ROOT, "sig")
  CHECK = SignatureCheck.new(FOLDER)

  TYPE_NAMES = RumoGenerator::TYPES.map(&:name).freeze
  ANY_TYPE = /Rumo::(?:#{TYPE_NAMES.join("|")})\b/

  # Without the real Numo, the example passes over this method.
  NEEDING_NUMO = %w[to_numo].freeze

  # A file, a signature in it, a wrong one to put in its place, and an example that must show it.
  MISTAKES = [
    ["narray", "def ndim: () -> Integer", "def ndim: () -> Float", "Rumo::Int32[1].ndim"],
    ["narray", "def expand_dims: (Integer", "def expand_dims: (String", "Rumo::Int32[1].expand_dims(0)"],
    ["int32", "?keepdims: bool", "?keep: bool", "Rumo::Int32[1].sum(keepdims: true)"],
    ["int32", /def \+: .*/, "def +: (operand other) -> self", "Rumo::Int32[1] + 0.5"],
    ["bit", /def where2: .*/, "def where2: () -> [NArray]", "Rumo::Bit[1].where2"],
    ["rumo", /def self.threads: .*/, "", "Rumo.threads"]
  ].freeze

  TABLE.topics.each do |topic|
    topic.operations.select(&:example).each_with_index do |operation, number|
      define_method("test_#{topic.slug}_#{number}_#{operation.name}") do
        calls = assert_signatures_hold { run_example(operation.example) }

        assert_called operation, calls unless NEEDING_NUMO.include?(operation.name)
        assert_signatures_hold { run_on_each_type(operation.example) }
      end
    end
  end

  PAGES.each do |page|
    blocks = Examples.blocks_of(page)
    next if blocks.empty?

    define_method("test_#{page}") do
      scope = empty_scope
      assert_signatures_hold { blocks.each { |block| run_example(block, scope) } }
    end
  end

  def test_a_wrong_signature_is_found
    Dir.mktmpdir do |folder|
      FileUtils.cp_r("#{FOLDER}/.", folder)
      MISTAKES.each do |name, right, wrong, _example|
        file = File.join(folder, "generated/#{name}.rbs")
        File.write(file, File.read(file, encoding: "UTF-8").gsub(right, wrong))
      end
      mistaken = SignatureCheck.new(folder)

      MISTAKES.map(&:last).each do |example|
        calls = RECORDER.record { run_example(example) }

        assert_equal [0, 1], [CHECK.faults(calls).size, mistaken.faults(calls).size], example
      end
    end
  end

  private

  # The check runs the Enumerators that calls gave, so it needs the example's files.
  def assert_signatures_hold(&example)
    in_new_folder do
      calls = keeping_settings { RECORDER.record { capture_io { example.call } } }
      faults = CHECK.faults(calls)

      assert faults.empty?, faults.join("\n")
      calls
    end
  end

  def assert_called(operation, calls)
    names = calls.select { |call| operation.places.include?(call.place) }.map { |call| call.trace.method_name.to_s }

    assert names.intersect?(operation.names), "the example does not call #{operation.name}"
  end

  # One row gives all its types their signature. A type may refuse the example, but what it answers must fit.
  def run_on_each_type(example)
    return unless example.match?(ANY_TYPE)

    TYPE_NAMES.each do |name|
      keeping_settings { empty_scope.eval(example.gsub(ANY_TYPE, "Rumo::#{name}")) }
    rescue StandardError, NotImplementedError
      next
    end
  end
end
