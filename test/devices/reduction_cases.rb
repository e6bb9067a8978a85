# frozen_string_literal: true

require_relative "support/device_test_case"

# Reductions and scans, on each type and on the shapes that call for each way of sharing out the lanes.
class DeviceReductionCases < DeviceTestCase
  EXACT = %i[min max minmax ptp argmin argmax min_index max_index count_true count_false all? any? none?].freeze
  ROUNDED = %i[sum prod mean var stddev rms kahan_sum cumsum cumprod].freeze
  SHAPES = [[1], [300], [70_001], [3, 40_000], [40_000, 3], [300, 300], [2000, 17], [9, 50, 70], [300, 2, 5]].freeze

  def test_every_reduction_of_every_type
    cases = (EXACT + ROUNDED).product(DEVICE_TYPES, [false, true])
    cases.select! { |name, type, nan| type.method_defined?(name) && (!nan || INEXACT.include?(type)) }
    each_case(cases) do |name, type, nan|
      values = sample(type, 4, 9)
      values[[2, 9, 20, *27..35]] = NAN if INEXACT.include?(type)
      options = { axis: 1, **(nan ? { nan: } : {}) }
      assert_agreement(values, ulps: EXACT.include?(name) ? 0 : 8) { |array| array.public_send(name, **options) }
    end
  end

  # Quarters add up exactly, and tie often.
  def test_running_extremes
    each_case([*REALS, *HALVES].product(%i[cummin cummax], [false, true])) do |type, name, nan|
      assert_agreement(edges(type).tile(3, 1)) { |array| array.public_send(name, axis: 1, nan:) }
    end
  end

  def test_every_shape_along_every_axis
    SHAPES.each do |shape|
      values = sample(Rumo::DFloat, *shape)
      [nil, *0...shape.size].each do |axis|
        context("#{shape} along #{axis}") do
          assert_agreement(values) { |array| %i[sum argmin cumsum].map { |name| array.public_send(name, axis:) } }
        end
      end
    end
  end

  def test_a_fused_plan_over_any_view_ends_in_a_reduction
    each_case(Layouts::NAMES.product(%i[sum max_index cumsum], [nil, 0, 2, [0, 2]])) do |layout, name, axis|
      assert_agreement(sample(Rumo::SFloat, 30, 40, 20), sample(Rumo::Int8, 20), layout:) do |grid, row|
        [grid.public_send(name, axis:), (grid * row).public_send(name, axis:)]
      end
    end
  end

  def test_long_lanes_of_each_kind_of_state
    each_case(DEVICE_NUMBERS.product(%i[sum mean minmax kahan_sum cumsum])) do |type, name|
      next unless type.method_defined?(name)

      assert_agreement(sample(type, 2, 20_000), ulps: 8) { |array| array.public_send(name, axis: 1, **kept(name)) }
    end
  end

  def test_ties_and_nan_go_to_the_first_across_splits
    values = Rumo::SFloat.ones(100_000)
    values[[60_000, 90_000]] = 0
    values[[70_000, 99_999]] = NAN
    array = uploaded(values)

    assert_equal([60_000, 70_000, 0], on_the_device { [array.argmin, array.argmin(nan: true), array.argmax] })
    assert_equal 0, uploaded(values.fill(NAN)).argmax
  end

  def test_the_mean_of_64_bit_integers_is_rounded_once
    [Rumo::Int64, Rumo::UInt64].each do |type|
      assert_agreement(type[type::MAX, type::MAX - 1025, 3].tile(7), &:mean)
      assert_agreement(type[type::MIN, type::MIN + 1025, 3].tile(7), &:mean)
    end
  end

  def test_a_running_product_does_not_overflow_in_its_parts
    assert_agreement(Rumo::DFloat.new(3000).seq, &:cumprod)
    assert_agreement(Rumo::DFloat[0, 1e200, 1, 1e200], &:prod)
  end

  def test_sums_are_accurate_and_the_same_in_every_run
    values = Rumo::NMath.sin(Rumo::DFloat.new(500_000).seq) + 0.1
    array = uploaded(values)

    assert_in_delta values.kahan_sum, array.sum, 1e-14 * values.abs.sum
    assert_equal 1, Array.new(5) { array.sum }.uniq.size
  end

  private

  def kept(name) = name == :cumsum ? {} : { keepdims: true }
end
