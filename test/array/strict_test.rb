# frozen_string_literal: true

require_relative "../test_helper"

# Each mistake has Numo's answer by default, and in strict mode an error that says what to write.
class StrictTest < RumoTest
  Int32 = Rumo::Int32
  DFloat = Rumo::DFloat

  # Each gets a 3 x 3 matrix of integers.
  MISTAKES = {
    /inplace/ => [->(a) { a.inplace * 0.5 }, ->(a) { a[0, true].inplace + a }, ->(a) { Rumo::NMath.sqrt(a.inplace) },
                  ->(_) { Rumo::SFloat[1].inplace - DFloat[1] }],
    /DFloat/ => [->(a) { a * [0.5, 1, 1] }, ->(a) { a.dot([0.3, 0.6, 0.1]) }, ->(a) { a.mulsum([1r / 2]) },
                 ->(a) { a.eq([0.5]) }, ->(a) { a[0] = 0.5 }, ->(a) { a.fill(0.5) },
                 ->(a) { a[0, true] = [1, 2, 2.5] }, ->(a) { a.seq(0, 0.5) }, ->(a) { a.clip(0.5, 2) },
                 ->(a) { Int32.maximum(a, 0.5) }, ->(a) { a.scatter([0], [0], 0.5) },
                 ->(a) { a / [2.0] }, ->(a) { a.map { _1 * 0.5 } }, ->(a) { a.append(0.5) }, ->(a) { a.eye(0.5) },
                 ->(a) { a.scatter([0], [0], [0.5]) }, ->(a) { a.insert(0, 0.5) }],
    /wider/ => [->(_) { Rumo::UInt8[1][0] = 300 }, ->(_) { Rumo::Int8[1].fill(200) }, ->(_) { Rumo::UInt8[1] * [256] },
                ->(_) { Rumo::UInt8[200] / 300 }],
    /padded/ => [->(a) { a[true, true] = [7, 8, 9] }, ->(a) { a[0, true] = [1, 2] }, lambda { |a|
                                                                                       a[0, true] = [1, 2, 3, 4]
                                                                                     },
                 ->(a) { a[0, true] = [0..3] }, ->(_) { Int32[[1, 2], [3]] }, ->(_) { Int32[1, [2, 3]] },
                 ->(_) { Rumo::NArray[Int32[1], Int32[1, 2]] }, ->(_) { Int32[0..1, [1, 2, 3]] }],
    /a\.eq/ => [->(a) { a[a == 2] = 0 }, ->(a) { a[a != 2] }, ->(a) { a[a[true, 0] == 2, 1] = 0 },
                ->(a) { Rumo.where(a == 2, a, 0) }, ->(a) { a[a == a * 2] }, ->(a) { a.gather(a == a * 2) }],
    /nil/ => [->(a) { a[nil, 0] }],
    /round it/ => [->(a) { a[1.5] }, ->(a) { a.gather([0.5]) }, ->(a) { a[DFloat[0.5]] }, ->(a) { a[[0.5], true] = 1 }],
    /block/ => [->(a) { a.sum { 1 } }, ->(a) { a.sort { |x, y| y <=> x } }, ->(a) { (a > 0).all? { 1 } },
                ->(_) { DFloat.new(3) { 1 } }, ->(a) { a.median { 1 } }],
    /byteslice/ => [->(_) { Int32.from_binary("12345") }, ->(_) { Int32.from_binary("12345678", [1]) }]
  }.freeze

  def test_mistakes_pass_by_default_and_are_refused_before_any_write
    MISTAKES.each do |advice, calls|
      calls.each do |call|
        context("line #{call.source_location.last}") do
          with_settings(strict: false) { call.call(matrix) }
          a = matrix
          error = with_settings(strict: true) { assert_raises(Rumo::NArray::StrictError) { call.call(a) } }

          assert_match advice, error.message
          assert_equal matrix, a
        end
      end
    end
  end

  def test_what_is_meant_has_the_same_result
    [->(a) { a.inplace * 2 }, ->(a) { a.inplace > 2 }, ->(a) { a * [1, 2, 3] }, ->(a) { a * 0.5 },
     ->(a) { a[false, 0] }, ->(a) { a[true, true] }, ->(a) { a[:rest] }, ->(a) { a[1.0, [0, 1]] },
     ->(a) { a.store([0..2, [3, 4, 5], Int32[6, 7, 8]]) }, ->(a) { a.store(a * 0.5) }, ->(a) { a.map { _1 + 1 } },
     ->(_) { Int32.cast([1.5]) }, ->(_) { Int32[1, 2..4] }, ->(_) { Rumo::Bit.from_binary("a", [3]) },
     ->(_) { Rumo::UInt64[0].fill((2**64) - 1) }, ->(a) { a[[true, false, true], true] }].each do |call|
      results = [false, true].map { |strict| with_settings(strict:) { call.call(matrix) } }

      assert_equal(*results, "line #{call.source_location.last}")
    end
  end

  def test_a_subclass_may_use_the_block_that_it_passes_on
    filled = Class.new(DFloat) { def initialize(*) = super.then { yield self } }

    assert_equal [1, 1], with_settings(strict: true) { filled.new(2) { _1.fill(1) }.to_a }
  end

  def test_the_environment_turns_it_on
    script = ["-I", File.expand_path("../../lib", __dir__), "-rrumo", "-e", "print Rumo.strict"]

    assert_equal(%w[true false], %w[1 0].map { IO.popen([{ "RUMO_STRICT" => _1 }, RbConfig.ruby, *script], &:read) })
  end

  private

  def matrix = Int32.new(3, 3).seq
end
