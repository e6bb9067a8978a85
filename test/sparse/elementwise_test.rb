# frozen_string_literal: true

require_relative "../support/sparse_test_case"

class SparseElementwiseTest < SparseTestCase
  NMath = Rumo::NMath

  UNARY = %i[-@ abs sign square floor ceil round trunc rint conj real imag isnan isinf].freeze
  KEEPING_FUNCTIONS = %i[sqrt cbrt sin tan asin atan sinh tanh asinh atanh log1p expm1 erf].freeze
  FILLING_FUNCTIONS = %i[exp log cos cosh acos erfc].freeze
  COMPARISONS = %i[eq ne gt ge lt le].freeze
  OPERATORS = (%i[+ - * / % ** & | ^] + COMPARISONS).freeze

  def test_unary_operations
    each_kind_of_twins do |a|
      (UNARY & a.dense.methods).each { |name| context(name) { assert_same_operation(a, &name) } }
    end
  end

  def test_functions
    each_twins([Rumo::Int16, *INEXACT], SMALL.slice(:scattered)) do |a|
      KEEPING_FUNCTIONS.each do |name|
        context(name) { assert_same_operation(a) { |matrix| NMath.public_send(name, matrix) } }
      end
    end
    FILLING_FUNCTIONS.each { |name| context(name) { assert_fills { NMath.public_send(name, Sparse.eye(2)) } } }
  end

  def test_clipping
    each_twins([Rumo::Int8, Rumo::DFloat]) do |a|
      [[-1, 1], [0, nil], [nil, 0]].each { |limits| assert_same_operation(a) { |matrix| matrix.clip(*limits) } }
    end
    assert_fills { Sparse.eye(2).clip(1, 2) }
  end

  def test_a_number_on_the_right_is_taken_if_zero_stays_zero
    each_twins(ELEMENTS, SMALL.slice(:scattered)) do |a|
      (OPERATORS & a.dense.methods).product([0, 2, -1.5]) do |name, number|
        next if %i[/ %].include?(name) && number.zero?

        context("#{name} #{number}") { assert_sparse_or_refused(a) { |matrix| matrix.public_send(name, number) } }
      end
    end
  end

  def test_a_number_on_the_left_is_taken_if_zero_stays_zero
    each_twins([Rumo::UInt8, Rumo::Int32, Rumo::SFloat, Rumo::DComplex], SMALL.slice(:scattered)) do |a|
      %i[+ - * ** < >].product([0, 2, -1.5]) do |name, number|
        context("#{number} #{name}") { assert_sparse_or_refused(a) { |matrix| number.public_send(name, matrix) } }
      end
    end
  end

  def test_unstored_zeros_stay_beside_any_number
    each_twins(FLOATS, values: :special) do |a|
      %i[* /].product([NAN, INFINITY, 0]) do |name, number|
        assert_sparse only_at(a.stored, a.dense.public_send(name, number)), a.sparse.public_send(name, number)
      end
    end
  end

  def test_products_and_quotients_with_arrays_that_broadcast
    each_kind_of_twins do |a|
      shapes_that_broadcast(a).each do |shape|
        other = draw(a.type, *shape, values: FLOATS.include?(a.type) ? :special : :exact)
        divisor = FLOATS.include?(a.type) || other.empty? ? other : Rumo.where(other.eq(0), other.new_ones, other)

        assert_same_operation(a) { |matrix| matrix * other }
        assert_same_operation(a) { |matrix| other * matrix }
        assert_same_operation(a) { |matrix| matrix / divisor }
      end
    end
  end

  def test_an_integer_divisor_may_be_zero_where_nothing_is_stored
    assert_sparse Rumo::Int32[[3, 0], [0, 2]], Sparse.diag(Rumo::Int32[6, 6]) / Rumo::Int32[[2, 0], [0, 3]]
    assert_raises(ZeroDivisionError) { (Sparse.diag(Rumo::Int32[6, 6]) / Rumo::Int32[0, 1]).to_dense }
  end

  def test_sums_and_comparisons_with_arrays_are_dense
    each_kind_of_twins do |a|
      other = draw(a.type, *shapes_that_broadcast(a).sample(random: @random))
      [:+, :-, *COMPARISONS].each do |name|
        context(name) do
          assert_dense_operation(a) { |matrix| matrix.public_send(name, other) }
          assert_dense_operation(a) { |matrix| other.public_send(name, matrix) }
        end
      end
    end
  end

  def test_two_patterns_merge
    each_kind_of_twins do |a, pattern|
      b = twins(a.type, pattern, COMPRESSIONS.sample(random: @random))
      %i[+ - ne gt lt | ^ &].each { |name| context(name) { assert_merges(a, b, &name) } }
    end
    each_twins([Rumo::DFloat], LARGE) { |a, pattern| assert_merges(a, twins(a.type, pattern), &:-) }
    %i[eq ge le].each { |name| assert_fills { Sparse.eye(2).public_send(name, Sparse.eye(2, k: 1)) } }
  end

  def test_signed_and_unsigned_integers_are_compared_exactly
    signed = Sparse.from_dense(Rumo::Int64[[-1, 0, (2**63) - 1]])
    unsigned = Sparse.from_dense(Rumo::UInt64[[(2**64) - 1, 1, 2**63]])

    assert_sparse Rumo::Bit[[1, 1, 1]], signed < unsigned
  end

  def test_a_product_of_two_patterns_is_zero_where_either_stores_nothing
    [[SMALL, :special], [EMPTY, :exact], [LARGE, :exact]].each do |patterns, values|
      each_twins([Rumo::DFloat], patterns, values:) do |a, pattern|
        b = twins(a.type, pattern, values:)

        assert_sparse only_at(a.stored & b.stored, a.dense * b.dense), a.sparse * b.sparse
      end
    end
  end

  def test_maximum_and_minimum
    each_twins([Rumo::Int8, Rumo::UInt16, *FLOATS], values: :special) do |a, pattern|
      b = twins(a.type, pattern, values: :special)
      %i[maximum minimum].each do |name|
        assert_sparse a.type.public_send(name, a.dense, b.dense), Sparse.public_send(name, a.sparse, b.sparse)
        assert_sparse a.type.public_send(name, a.dense, 0), Sparse.public_send(name, a.sparse, 0)
        assert_twin a.type.public_send(name, a.dense, b.dense), Sparse.public_send(name, a.sparse, b.dense)
      end
    end
    assert_fills { Sparse.maximum(Sparse.eye(2), 1) }
  end

  def test_result_types_of_mixed_operands
    samples = ELEMENTS.map { |type| twins(type, :scattered) }
    samples.product(samples) do |a, b|
      context("#{a.type} with #{b.type}") do
        %i[+ gt].each { |name| assert_merges(a, b, &name) }
        assert_same_operation(a) { |matrix| matrix * b.dense }
      end
    end
  end

  def test_dense_operands_in_any_form
    each_twins([Rumo::DFloat], SMALL.slice(:scattered)) do |a|
      shapes_that_broadcast(a).each do |shape|
        each_form(draw(a.type, *shape)) do |other|
          assert_same_operation(a) { |matrix| matrix * other }
          assert_dense_operation(a) { |matrix| other - matrix }
        end
      end
    end
  end

  def test_whole_expressions
    each_twins([Rumo::DFloat], LARGE.merge(SMALL.slice(:with_empty_lines))) do |a|
      column = @random.uniform(a.shape.first, 1)
      row = @random.uniform(a.shape.last)

      assert_same_operation(a) { |matrix| (matrix * NMath.log(column + row)) - ((matrix**2) / (row + 1)) }
    end
  end

  def test_the_same_bits_in_any_setting
    each_twins([Rumo::SFloat], LARGE.slice(:long_row), values: :rounded) do |a, pattern|
      b = twins(a.type, pattern, values: :rounded)
      column, row = [[a.shape.first, 1], [a.shape.last]].map { |shape| draw(a.type, *shape, values: :rounded) }

      assert_same_bits_in_any_setting { (NMath.tanh(a.sparse) * NMath.exp((column * row) + row)) + b.sparse }
    end
  end

  def test_a_later_write_to_an_operand_changes_nothing
    a = twins(Rumo::DFloat, :scattered)
    shapes_that_broadcast(a).each do |shape|
      assert_keeps_its_values(draw(a.type, *shape)) { |other| a.sparse * other }
      assert_keeps_its_values(draw(a.type, *shape)) { |other| (a.sparse / NMath.exp(other.reverse)).transpose }
      assert_keeps_its_values(draw(a.type, *shape)) { |other| a.sparse + other }
    end
  end

  def test_shapes_that_do_not_fit
    a = Sparse.eye(1, 3)

    assert_refusals(ShapeError => [-> { a + Sparse.eye(3, 2) }, -> { a * Rumo::DFloat.ones(2) },
                                   -> { a * Rumo::DFloat.ones(2, 3) }, -> { a * Rumo::DFloat.ones(2, 1, 3) }])
  end

  private

  def shapes_that_broadcast(a) = [a.shape, [a.shape.last], [a.shape.first, 1], [1, 1]]

  # The block is given each twin. The sparse result is the dense one at the stored places, and zero elsewhere.
  def assert_same_operation(a)
    compare(-> { yield a.dense }, -> { yield a.sparse }) do |expected, actual|
      assert_sparse only_at(a.stored, expected), actual
    end
  end

  def assert_dense_operation(a)
    compare(-> { yield a.dense }, -> { yield a.sparse }) { |expected, actual| assert_twin expected, actual }
  end

  def assert_merges(a, b)
    compare(-> { yield a.dense, b.dense }, -> { yield a.sparse, b.sparse }) { |*both| assert_sparse(*both) }
  end

  def assert_sparse_or_refused(a, &operation)
    return assert_fills { operation.call(a.sparse) } if fills?(a.type, &operation)

    assert_same_operation(a, &operation)
  end

  def fills?(type)
    yield(type.zeros(1))[0] != 0
  rescue StandardError
    false
  end
end
