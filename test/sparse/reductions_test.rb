# frozen_string_literal: true

require_relative "../support/sparse_test_case"

class SparseReductionsTest < SparseTestCase
  REDUCTIONS = %i[sum mean min max argmin argmax count_nonzero norm].freeze
  AXES = [{}, { axis: 0 }, { axis: 1 }].freeze

  def test_each_reduction_along_each_axis
    each_kind_of_twins { |a| assert_reductions a, AXES }
  end

  def test_the_other_ways_to_name_axes_and_keep_them
    options = [{ axis: -1 }, { axis: [0, 1] }, { axis: 0..0 }, *AXES.map { |axes| axes.merge(keepdims: true) }]
    each_twins { |a| assert_reductions a, options }
  end

  def test_nan_is_treated_as_in_dense_arrays
    options = AXES.product([true, false]).map { |axes, nan| axes.merge(nan:) }

    2.times { each_twins(FLOATS, values: :special) { |a| assert_reductions a, options, REDUCTIONS - [:count_nonzero] } }
  end

  def test_lines_whose_entries_are_all_nan
    each_twins do |a|
      nans = twins_of(only_at(a.stored, a.dense + NAN), a.stored, a.sparse.compression)

      assert_reductions nans, AXES + AXES.map { |axes| axes.merge(nan: true) }, REDUCTIONS - [:count_nonzero]
    end
  end

  # The extreme is then a zero, and the first one wins whether it is stored or not.
  def test_entries_of_one_sign
    each_twins([Rumo::Int8, Rumo::DFloat]) do |a|
      [a.dense.abs, -a.dense.abs].each do |dense|
        assert_reductions twins_of(dense, a.stored, a.sparse.compression), AXES, %i[min max argmin argmax]
      end
    end
  end

  def test_long_lines
    each_twins([Rumo::DFloat], LARGE) do |a|
      assert_reductions a, AXES, REDUCTIONS - [:norm]
      AXES.each { |axes| assert Rumo::DFloat.cast(a.sparse.norm(**axes)).allclose?(a.dense.norm(**axes), rtol: 1e-12) }
    end
  end

  def test_integers_are_added_in_64_bits
    each_type(INTEGERS) do |type|
      dense = type[[type::MAX, 0, type::MAX], [type::MAX, 0, 1]]

      assert_reductions twins_of(dense, dense.ne(0), :rows), AXES
    end
  end

  def test_norms_do_not_overflow
    each_twins([Rumo::DFloat], SMALL.slice(:scattered)) do |a|
      [1e300, 1e-300].product(AXES) do |scale, axes|
        assert_twin a.dense.norm(**axes), (a.sparse * scale).norm(**axes) / scale
      end
    end
  end

  def test_long_sums_of_narrow_floats_stay_accurate
    [Rumo::SFloat, *HALVES].product(COMPRESSIONS) do |type, compression|
      dense = type.new(2, 60_000).fill(0.1)

      assert_reductions twins_of(dense, dense.ne(0), compression), [{ axis: 1 }], %i[sum mean norm]
    end
  end

  def test_a_reduction_of_an_expression
    each_twins([Rumo::DFloat], LARGE.merge(SMALL.slice(:with_empty_lines))) do |a|
      column = draw(a.type, a.shape.first, 1)
      row = draw(a.type, a.shape.last)

      %i[sum max].product(AXES) do |name, axes|
        assert_twin(*[a.dense, a.sparse].map { |matrix| (matrix * (column + row)).public_send(name, **axes) })
      end
    end
  end

  def test_the_same_bits_in_any_setting
    each_twins([Rumo::SFloat], LARGE, values: :rounded) do |a|
      row = draw(a.type, a.shape.last, values: :rounded)

      assert_same_bits_in_any_setting do
        %i[sum norm].product(AXES).map { |name, axes| (a.sparse * (row + 1)).public_send(name, **axes) }
      end
    end
  end

  def test_axes_that_do_not_exist
    assert_reductions twins(Rumo::DFloat, :full), [{ axis: 2 }, { axis: -3 }]
  end

  private

  def reduce_dense(dense, name, keywords)
    return dense.ne(0).count_true(**keywords) if name == :count_nonzero

    # A dense mask has no norm.
    (name == :norm && dense.is_a?(Rumo::Bit) ? Rumo::DFloat.cast(dense) : dense).public_send(name, **keywords)
  end

  def assert_reductions(a, options, names = REDUCTIONS)
    @tolerance = [precision(a.type), 1e-14].max
    names.product(options) do |name, keywords|
      calls = [-> { reduce_dense(a.dense, name, keywords) }, -> { a.sparse.public_send(name, **keywords) }]

      context("#{name} #{keywords}") { compare(*calls) { |expected, actual| assert_twin expected, actual } }
    end
  end
end
