# frozen_string_literal: true

require_relative "test_helper"

# Faults of Numo in computing values, which Rumo corrects.
class CorrectedNumbersTest < RumoTest
  PROPAGATING = %i[sum prod mean var stddev rms].freeze
  SKIPPING = %i[min max ptp median].freeze

  # Principal values at 1 + 2i and at -3 - 0.5i.
  COMPLEX_VALUES = {
    log2: [1.160964 + 1.597278i, 1.604727 - 4.294101i],
    log10: [0.349485 + 0.480829i, 0.483071 - 1.292653i],
    exp2: [0.366914 + 1.966055i, 0.117568 - 0.042460i],
    exp10: [-1.070135 - 9.942576i, 0.000407 - 0.000913i],
    cbrt: [1.219617 + 0.471711i, 0.792366 - 1.212982i],
    asin: [0.427079 + 1.528571i, -1.396150 - 1.778990i],
    acos: [1.143718 - 1.528571i, 2.966946 + 1.778990i],
    atan: [1.338973 + 0.402359i, -1.256398 - 0.048936i],
    asinh: [1.469352 + 1.063440i, -1.830195 - 0.157005i],
    acosh: [1.528571 + 1.143718i, 1.778990 - 2.966946i],
    atanh: [0.173287 + 1.178097i, -0.335293 - 1.510484i]
  }.freeze

  def test_the_least_integer_divided_by_minus_one_wraps
    SIGNED.each do |type|
      each_layout(type[type::MIN, 6]) do |array|
        [-1, type[-1, -1]].each do |divisor|
          assert_array type, [type::MIN, -6], array / divisor
          assert_array type, [0, 0], array % divisor
        end
      end
    end
  end

  def test_negative_and_extreme_exponents
    each_type(SIGNED) do |type|
      assert_array type, [1, -1, 0], type[1, -1, 2]**-1
      assert_array type, [1, 1, 0], type[1, -1, 2]**type[type::MIN]
      assert_array type, [1, -1, 0], type[1, -1, 2]**type[type::MAX]
    end
    each_type(FLOATS) { |type| assert_array type, [1, 0, INFINITY], type[-1, 2, 0.5]**Rumo::Int32[-2**31] }
  end

  def test_an_exponent_out_of_range_is_refused
    each_type(INTEGERS) do |type|
      [2**40, 2**64, -2**70].each { |exponent| assert_raises(RangeError) { type[1, 2]**exponent } }
    end
    each_type(FLOATS) { |type| assert_array type, [1, INFINITY], type[1, 2]**(2**70) }
  end

  def test_a_shift_past_the_width_shifts_everything_out
    each_sample(INTEGERS, [40]) do |array, cells|
      [array.class::ELEMENT_BIT_SIZE, 100].each do |distance|
        assert_cells [0] * 40, array << distance
        assert_cells cells.map { |cell| cell >> distance }, array >> array.new_fill(distance)
      end
    end
  end

  def test_float_sums_stay_accurate_along_every_axis
    each_layout(Rumo::SFloat.new(400_000, 2).fill(0.1), %i[contiguous transposed stepped]) do |array|
      assert_close 80_000, array.sum, 2e-5
      assert_cells [40_000] * 2, array.sum(axis: 0)
      assert_cells [0.1] * 2, array.transpose.mean(axis: 1)
      assert_cells [0.1] * 2, array.rms(axis: 0)
    end
  end

  def test_variance_is_accurate_far_from_zero
    { Rumo::SFloat => 1e4, Rumo::DFloat => 1e9 }.each do |type, centre|
      each_layout(type[[centre - 1] * 2, [centre + 1] * 2].tile(5000, 1)) do |array|
        assert_cells [10_000 / 9999.0] * 2, array.var(axis: 0), tolerance: 1e-4
      end
    end
  end

  def test_integer_statistics_do_not_overflow
    INTEGERS.each do |type|
      top = type::MAX
      each_layout(type[[top, top - 2], [top, top - 2]]) do |array|
        assert_equal top - 1, array.median
        [array.mean, array.rms].each { |result| assert_close top - 1, result, 1e-4 }
        assert_cells [top - 1.0] * 2, array.percentile(50, axis: 1)
      end
    end
    assert_cells [0], Rumo::Int8[[-100, 100]].percentile(50, axis: 1)
    assert_close 20_000, Rumo::Int8[-100, 100].cov
  end

  def test_wide_integers_never_pass_through_a_double
    odd = (2**62) + 1
    each_type([Rumo::Int64, Rumo::UInt64]) do |type|
      array = type.new(3).seq(odd)

      assert_equal [odd, odd + 1, odd + 2], array.to_a
      assert_equal [odd + 1, odd + 2, 2], [array.median, array.percentile(100), array.ptp]
      assert_cells [0, 1, 0], array.eq(odd + 1)
      assert_cells [odd + 1] * 3, array.clip(odd + 1, odd + 1)
      assert_cells [3**39], type[3]**39
    end
  end

  def test_integer_comparisons_are_exact_across_types
    INTEGERS.product(INTEGERS) do |left, right|
      pairs = [left::MIN, 1, left::MAX].product([right::MIN, 1, right::MAX, *(-1 if right::MIN.negative?)])
      a, b = pairs.transpose
      { eq: :==, lt: :<, ge: :>= }.each do |name, operator|
        expected = pairs.map { |x, y| x.public_send(operator, y) ? 1 : 0 }

        context([left, name, right]) { assert_cells expected, left.cast(a).public_send(name, right.cast(b)) }
      end
    end
  end

  def test_integer_comparisons_are_exact_against_a_number_that_does_not_fit
    INTEGERS.each do |type|
      each_layout(type[type::MIN, 0, type::MAX]) do |array|
        [type::MAX + 1, 2**70].each { |above| assert_cells [1, 1, 1], array.lt(above) & array.ne(above) }
        [type::MIN - 1, -2**70].each { |below| assert_cells [0, 0, 0], array.le(below) | array.eq(below) }
      end
    end
    assert_cells [1], Rumo::SFloat[0.1].eq(0.1)
  end

  def test_reductions_treat_nan_by_one_rule_wherever_it_stands
    each_with_a_nan do |array, numbers|
      tolerance = Model.tolerance(array.class)
      (PROPAGATING + SKIPPING).each do |name|
        skipping = PROPAGATING.include?(name)

        assert_close numbers.public_send(name), array.public_send(name, nan: skipping), tolerance
        assert_predicate array.public_send(name, nan: !skipping), :nan?
      end
    end
  end

  def test_positions_skip_nan_or_point_at_it
    each_with_a_nan do |array, _, position|
      assert_equal [1, 5], [array[array.argmin], array[array.max_index]]
      assert_equal [position] * 2, [array.argmax(nan: true), array.min_index(nan: true)]
    end
  end

  def test_nan_in_pairwise_extremes_and_running_sums
    each_type(FLOATS) do |type|
      array = type[1, NAN, 3]

      assert_array type, [2, 2, 3], type.maximum(array, 2)
      assert_array type, [1, NAN, 2], type.minimum(2, array, nan: true)
      assert_array type, [1, NAN, NAN], array.cumsum
      assert_array type, [1, 1, 4], array.cumsum(nan: true)
      assert_predicate type[NAN, NAN].var(nan: true), :nan?
    end
  end

  def test_nan_sorts_last
    each_with_a_nan do |array, _, position|
      [false, true].each do |nan|
        assert_cells [1, 2, 3, 5, NAN], array.sort(nan:)
        assert_equal position, array.sort_index(nan:)[-1]
      end
    end
  end

  def test_index_sorts_are_stable
    each_sample(REALS, [300]) do |array, cells|
      expected = cells.each_index.sort_by { |index| [cells[index], index] }

      [array.sort_index, array.argsort].each { |order| assert_cells expected, order }
    end
  end

  def test_complex_functions_take_principal_values
    COMPLEXES.product(COMPLEX_VALUES.to_a) do |type, (name, values)|
      context([type, name]) do
        assert_cells values, Rumo::NMath.public_send(name, type[1 + 2i, -3 - 0.5i]), tolerance: 1e-5
      end
    end
  end

  def test_the_sign_of_zero_picks_the_side_of_a_branch_cut
    each_type(COMPLEXES) do |type|
      cut = type[Complex(-4, 0.0), Complex(-4, -0.0)]

      assert_cells [2i, -2i], Rumo::NMath.sqrt(cut)
      assert_cells [Math::PI, -Math::PI], Rumo::NMath.log(cut).imag
    end
  end

  def test_a_rational_acts_as_a_float
    each_type(REALS) do |type|
      assert_array (type[1] * 0.5).class, [0.5, 2], type[1, 4] * 0.5r
      assert_cells [0, 1], type[1, 4] > 1.5r
    end
    assert_operator 1r / 3, :eql?, (Rumo::RObject[1] * (1r / 3))[0]
  end

  def test_single_wrong_answers
    assert_cells [6, 17], Rumo::DFloat[1, 2].poly(1, 2, 3)
    assert_cells [0, 1], Rumo::DFloat[INFINITY, INFINITY].nearly_eq(Rumo::DFloat[1, INFINITY])
    assert_equal [1], Rumo::DFloat.linspace(0, 1, 50).to_a.last(1)
    assert_equal [[3], [2]], Rumo::RObject[17].divmod(5).map(&:to_a)
    assert_equal [1, 2, 3, 77], Rumo::Int32[1..3, 77].to_a
    assert_equal [1, 2**70], Rumo::NArray[1, 2**70].to_a
    assert_equal [1, 2], Rumo::SComplex[1 + 2i].to_network.to_binary.unpack("g*")
  end

  private

  # Yields an array with one NaN, the same array without it, and the position of the NaN.
  def each_with_a_nan
    numbers = [3, 1, 5, 2]
    FLOATS.product([0, 2, 4]) do |type, position|
      each_layout(type.cast(numbers.dup.insert(position, NAN))) { |array| yield array, type.cast(numbers), position }
    end
  end
end
