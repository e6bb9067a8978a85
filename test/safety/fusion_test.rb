# frozen_string_literal: true

require_relative "support/safety_test_case"

# What is left pending, in how many passes it runs, and when it is kept.
class FusionTest < SafetyTestCase
  def run = with_settings(fusion: true, fusion_threshold: 100) { super }

  def setup
    @matrix = Rumo::DFloat.new(30, 40).seq
    @row = Rumo::DFloat.new(200).seq
  end

  def test_only_large_results_are_pending
    assert_pending Rumo::DFloat.ones(100) + 1
    refute_pending Rumo::DFloat.ones(99) + 1
    refute_pending(with_settings(fusion: false) { @matrix + 1 })
    refute_pending (@matrix + 1).compute
  end

  def test_every_kind_of_operation_joins_one_pass
    mask = (@matrix > 3) & ~@matrix.reverse.isnan
    result = Rumo::SFloat.cast(Rumo.where(mask, Rumo::NMath.sqrt(@matrix), @matrix[true, 0..0]).clip(0, 9))

    assert_match(/in 1 pass:/, result.explain)
    assert_equal [1] * 5, operations(result).values_at("gt", "isnan", "sqrt", "select", "SFloat")
  end

  def test_a_shared_term_stands_once_and_a_square_is_no_power
    wave = Rumo::NMath.sin(@matrix)
    counts = operations((wave**2) + (wave * 3) - wave)

    assert_equal [1, nil], counts.values_at("sin", "pow")
  end

  def test_a_smaller_operand_is_computed_at_its_own_size
    result = Rumo::NMath.exp(@row / 100) * Rumo::DFloat.ones(50, 200)

    assert_match(/in 2 passes:.*computed first, at shape \[200\]/m, result.explain)
    assert_close Math.exp(1.99), result[49, 199]
  end

  def test_a_result_is_fused_into_its_first_use_and_kept_at_its_second
    wave = Rumo::NMath.sin(Rumo::DFloat.new(50_000).seq)
    first = wave.sum

    assert_pending wave
    assert_equal first, wave.sum
    refute_pending wave
  end

  def test_both_extremes_are_one_use
    ramp = Rumo::DFloat.new(50_000).seq * 2

    assert_equal [0, 99_998], ramp.minmax
    assert_pending ramp
  end

  def test_explain_counts_the_passes_that_reductions_and_reuse_take
    assert_match(/in 4 passes:/, @matrix.softmax(axis: 1).explain)
    wave = Rumo::NMath.sin(Rumo::DFloat.new(50_000).seq)
    doubled = wave * 2
    assert_match(/in 1 pass:/, doubled.explain)
    wave.sum

    assert_match(/in 2 passes:/, doubled.explain)
  end

  def test_a_term_that_many_paths_reach_counts_once
    inverse = 25.times.inject(Rumo::DFloat.new(200).fill(0.5)) { |guess, _| guess * (2 - guess) }

    assert_equal({ "sub" => 25, "mul" => 25 }, operations(inverse))
  end

  def test_an_input_that_a_loop_reads_again_and_again_counts_once
    large = Rumo::DFloat.ones(600_000)
    result = 12.times.inject(large + 1) { |guess, _| (guess * (2 - guess)) + large }

    assert_equal({ "add" => 13, "sub" => 12, "mul" => 12 }, operations(result))
  end

  def test_a_result_that_would_keep_far_more_than_itself_alive_is_computed
    large = Rumo::DFloat.ones(100, 1000)

    refute_pending large[0, true] * 2
    refute_pending large[true, 0] + 1
    assert_pending large[...50, true] * 2
  end

  def test_masks_of_arrays_that_are_gone_do_not_keep_them_all
    require_linux
    isolated do
      growth = peak_growth do
        masks = Array.new(40) { Rumo::DFloat.new(2_000_000).seq.then { |array| (array > 9).tap { array.free } } }

        assert_equal [1_999_990], masks.map(&:count_true).uniq
      end

      assert_operator growth, :<, 250 * MEGABYTE, "the masks take 76 MB, and their inputs 610"
    end
  end

  def test_plans_stay_bounded
    sum = 1000.times.inject(@matrix) { |partial, _| partial + 1 }

    assert_operator sum.explain.lines.size, :<, 200
    assert_equal @matrix + 1000, sum
  end

  def test_pending_results_keep_their_values_and_stay_pending_through_a_write
    writes = [->(a) { a[0, 0] = 9 }, ->(a) { a.transpose.fill(9) }, lambda { |a|
                                                                      a.inplace + 9
                                                                    }, :rand.to_proc, :free.to_proc]
    writes.product([0..-1, 0..2]) do |write, rows|
      source = @matrix.dup
      result = source[rows, true] * 2
      write.call(source)

      assert_pending result
      assert_cells cells_of(@matrix[rows, true]).map { |cell| cell * 2 }, result
    end
  end

  def test_errors_come_from_the_call_that_causes_them
    counts = Rumo::Int32.new(200).seq(1) - 100

    assert_refusals ShapeError => [-> { (@matrix + 1) * @row }],
                    ZeroDivisionError => [-> { 1 / counts }, -> { counts % 0 }],
                    Rumo::NArray::CastError => [-> { Rumo::DFloat.cast(@matrix * 1i) }],
                    Rumo::NArray::OperationError => [-> { @row.clip(counts, 0) }],
                    RuntimeError => [-> { Rumo::DFloat.new(200) + 1 }]
  end

  def test_reductions_and_stores_make_no_temporaries
    require_linux
    isolated do
      points = Rumo::DFloat.ones(2000, 1, 128)
      target = Rumo::DFloat.ones(4_000_000)
      growth = peak_growth do
        assert_equal [512.0] * 2, ((points - Rumo::DFloat.new(100, 128).fill(3))**2).sum(axis: 2).minmax
        target[1..] = (target[1..] * 2) + 1
      end

      assert_equal 11_999_998, target.sum
      assert_operator growth, :<, 60 * MEGABYTE, "the differences alone would take 195 MB"
    end
  end

  def test_the_deepest_plan_fits_the_stack_of_a_fiber
    isolated do
      [90, 93, 96, 200].each do |depth|
        assert_equal @matrix.sum, Fiber.new { depth.times.inject(@matrix) { |array, _| -array }.abs.sum }.resume
      end
    end
  end

  private

  def assert_pending(array) = assert_match(/is pending/, array.explain)
  def refute_pending(array) = assert_match(/is computed/, array.explain)
  def operations(array) = array.explain.scan(/= (\w+)\(/).flatten.tally
end
