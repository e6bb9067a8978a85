# frozen_string_literal: true

require_relative "../support/sparse_test_case"

class SparseProductsTest < SparseTestCase
  NUMERIC = (ELEMENTS - [Rumo::Bit]).freeze

  def test_a_list_takes_the_type_that_it_has_beside_a_dense_matrix
    each_twins(ELEMENTS, SMALL.slice(:full)) do |a|
      [[1, 0, 1, 1], [0.5, 2, 1, 0]].each do |list|
        compare(-> { a.dense.dot(list) }, -> { a.sparse.dot(list) }) { |*both| assert_twin(*both) }
      end
    end
  end

  def test_dense_factors_on_either_side
    each_twins(NUMERIC, SMALL.slice(:scattered)) { |a| assert_dense_products a, [nil, 1, 3] }
    each_twins([Rumo::Int32, Rumo::DFloat]) { |a| assert_dense_products a, [nil, 1, 2, 4, 7, 8, 17, 33, 70] }
  end

  def test_dense_factors_along_long_lines
    each_twins([Rumo::SFloat], LARGE) { |a| assert_dense_products a, [nil, 5] }
  end

  def test_sparse_factors
    each_twins(NUMERIC, SMALL.slice(:scattered)) { |a, pattern| assert_sparse_products a, pattern }
    each_twins([Rumo::Int32, Rumo::DFloat]) { |a, pattern| assert_sparse_products a, pattern }
  end

  def test_sparse_factors_along_long_lines
    each_twins([Rumo::DFloat], LARGE) do |a|
      wide = a.shape.first < a.shape.last ? a : transposed(a)
      mixer = twins_of(draw(a.type, 2, wide.shape.first), Rumo::Bit.ones(2, wide.shape.first), :rows)

      [[wide, transposed(wide)], [mixer, wide]].each do |left, right|
        assert_sparse left.dense.dot(right.dense), left.sparse.dot(right.sparse)
      end
    end
  end

  def test_an_empty_inner_axis_gives_zeros
    each_twins([Rumo::DFloat], EMPTY) do |a|
      rows, columns = a.shape

      assert_twin a.type.zeros(rows), a.sparse.dot(draw(a.type, columns))
      assert_twin a.type.zeros(rows, 2), a.sparse.dot(draw(a.type, columns, 2))
      assert_twin a.type.zeros(2, columns), draw(a.type, 2, rows).dot(a.sparse)
      assert_sparse a.type.zeros(rows, rows), a.sparse.dot(a.sparse.transpose)
    end
  end

  def test_result_types_of_mixed_factors
    samples = ELEMENTS.map { |type| twins(type, :scattered) }
    samples.product(samples.map { |sample| transposed(sample) }) do |a, b|
      context("#{a.type} with #{b.type}") do
        expected = -> { a.dense.dot(b.dense) }
        compare(expected, -> { a.sparse.dot(b.dense) }) { |*both| assert_twin(*both) }
        compare(expected, -> { a.dense.dot(b.sparse) }) { |*both| assert_twin(*both) }
        compare(expected, -> { a.sparse.dot(b.sparse) }) { |*both| assert_sparse(*both) }
      end
    end
  end

  def test_half_floats_are_rounded_once
    HALVES.product(COMPRESSIONS) do |type, compression|
      ones = Sparse.from_dense(type.ones(1, 4096)).compress(compression)

      assert_twin type[4096], ones.dot(type.ones(4096))
      assert_sparse type[[4096]], ones.dot(ones.transpose)
    end
  end

  def test_unstored_zeros_stay_beside_nan_and_infinity
    each_twins(FLOATS, values: :special) do |a|
      other = draw(a.type, a.shape.last, 3, values: :special)
      terms = a.dense.expand_dims(2) * other
      expected = only_at(a.stored.expand_dims(2).broadcast_to(terms.shape), terms).sum(axis: 1)

      assert_twin expected, a.sparse.dot(other)
      assert_twin expected[true, 0], a.sparse.dot(other[true, 0])
      assert_twin expected.transpose, other.transpose.dot(a.sparse.transpose)
    end
  end

  def test_sampled_products
    each_twins(NUMERIC, SMALL.slice(:scattered)) { |a| assert_sampled a, 3 }
    each_twins { |a| [1, 8, 37].each { |rank| assert_sampled a, rank } }
    each_twins([Rumo::SFloat], LARGE) { |a| assert_sampled a, 2 }
  end

  def test_dense_factors_in_any_form
    each_twins([Rumo::DFloat], SMALL.slice(:scattered)) do |a|
      rows, columns = a.shape
      [[], [3]].each do |others|
        each_form(draw(a.type, columns, *others)) { |right| assert_equal a.sparse.dot(right), a.dense.dot(right) }
        each_form(draw(a.type, *others, rows)) { |left| assert_equal left.dot(a.sparse), left.dot(a.dense) }
      end
      each_form(draw(a.type, rows + columns, 3)) do |both|
        u = both[0...rows, true]
        v = both[rows.., true].transpose

        assert_sparse only_at(a.stored, u.dot(v)), a.sparse.sampled_dot(u, v)
      end
    end
  end

  def test_the_same_bits_in_any_setting
    each_twins([Rumo::SFloat], LARGE, values: :rounded) do |a|
      u, v = [[a.shape.first, 3], [3, a.shape.last]].map { |shape| draw(a.type, *shape, values: :rounded) }
      wide = a.shape.first < a.shape.last ? a.sparse : a.sparse.transpose

      assert_same_bits_in_any_setting do
        [a.sparse.dot(v[0, true]), a.sparse.dot(v.transpose), u.transpose.dot(a.sparse), a.sparse.sampled_dot(u, v),
         wide[0..2, true].dot(wide.transpose)]
      end
    end
  end

  def test_a_later_write_to_a_factor_changes_nothing
    a = twins(Rumo::DFloat, :scattered)

    assert_keeps_its_values(draw(a.type, 9)) { |vector| a.sparse.dot(vector) }
    assert_keeps_its_values(draw(a.type, 9, 2)) { |v| a.sparse.sampled_dot(v[0...7, true], v.transpose) }
  end

  def test_shapes_that_do_not_fit
    a = Sparse.eye(2, 3)
    ones = Rumo::DFloat.method(:ones)

    assert_refusals(ShapeError => [-> { a.dot(a) }, -> { a.dot(ones[2]) }, -> { ones[3].dot(a) },
                                   -> { a.sampled_dot(ones[2, 4], ones[5, 3]) },
                                   -> { a.sampled_dot(ones[3, 4], ones[4, 3]) }])
  end

  private

  def transposed(a) = Twins.new(a.sparse.transpose, a.dense.transpose, a.stored.transpose)

  # A width of nil stands for a vector.
  def assert_dense_products(a, widths)
    widths.each do |width|
      right = draw(a.type, a.shape.last, *width)
      left = draw(a.type, *width, a.shape.first)

      assert_twin a.dense.dot(right), a.sparse.dot(right)
      assert_twin left.dot(a.dense), left.dot(a.sparse)
    end
  end

  def assert_sparse_products(a, pattern)
    COMPRESSIONS.each do |compression|
      b = transposed(twins(a.type, pattern, compression))

      assert_sparse a.dense.dot(b.dense), a.sparse.dot(b.sparse)
      assert_sparse b.dense.dot(a.dense), b.sparse.dot(a.sparse)
    end
  end

  def assert_sampled(a, rank)
    u = draw(a.type, a.shape.first, rank)
    v = draw(a.type, rank, a.shape.last)
    sampled = a.sparse.sampled_dot(u, v)

    assert_sparse only_at(a.stored, u.dot(v)), sampled
    assert_equal a.sparse.nnz, sampled.nnz
  end
end
