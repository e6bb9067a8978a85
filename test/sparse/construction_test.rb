# frozen_string_literal: true

require_relative "../support/sparse_test_case"

class SparseConstructionTest < SparseTestCase
  def test_a_matrix_gives_back_what_it_was_made_of
    check = lambda do |a, _pattern|
      rows, columns, values = entries_of(a.dense, a.stored)

      assert_sparse a.dense, a.sparse
      assert_equal [2, a.dense.size, rows.size], [a.sparse.ndim, a.sparse.size, a.sparse.nnz]
      assert_equal [rows.to_a, columns.to_a], a.sparse.entries.first(2).map(&:to_a)
      assert_twin values, a.sparse.entries.last
      assert_predicate a.sparse, :frozen?
    end
    each_kind_of_twins(&check)
    each_twins([Rumo::SFloat], LARGE, &check)
  end

  def test_entries_come_in_any_order_and_repeats_add_up
    (ELEMENTS - [Rumo::Bit]).product([[5, 4]]).push([Rumo::DFloat, [3, 30_000]]).each do |type, shape|
      count = 2 * shape.inject(:*)
      rows, columns = shape.map { |length| @random.integers(count, high: length) }
      values = draw(type, count)
      sums = Array.new(shape.inject(:*), 0)
      ((rows * shape.last) + columns).to_a.zip(values.to_a) { |place, value| sums[place] += value }

      context(type) { assert_sparse build(type, shape, sums), Sparse.from_entries(rows, columns, values, shape:) }
    end
  end

  def test_repeats_add_up_to_the_same_bits_in_any_setting
    rows, columns = [3, 2000].map { |high| @random.integers(100_000, high:) }
    values = @random.normal(100_000)

    assert_same_bits_in_any_setting { Sparse.from_entries(rows, columns, values) }
  end

  def test_shape_and_type_are_inferred_and_one_value_serves_all
    assert_sparse Rumo::DFloat[[0, 0, 1], [0.5, 0, 0]], Sparse.from_entries([0, 1, 0], [2, 0, 2], 0.5)
    assert_sparse Rumo::Int32[[0, 0], [0, 7]], Sparse.from_entries([1], [1], [7])
    assert_sparse Rumo::SFloat[[2]], Sparse.from_entries([0, 0], [0, 0], 1, type: Rumo::SFloat)
  end

  def test_entries_may_be_of_any_integer_type_and_layout
    a = twins(Rumo::DFloat, :scattered)
    rows, columns, values = entries_of(a.dense, a.stored)
    each_type(INTEGERS) do |type|
      assert_sparse a.dense, Sparse.from_entries(type.cast(rows), type.cast(columns), values, shape: a.shape)
    end
    each_form(rows) { |form| assert_sparse a.dense, Sparse.from_entries(form, columns, values, shape: a.shape) }
    each_form(values) { |form| assert_sparse a.dense, Sparse.from_entries(rows, columns, form, shape: a.shape) }
  end

  def test_compressed_rows_go_out_and_come_back
    each_kind_of_twins do |a|
      starts, columns, values = a.sparse.to_csr
      counts = Array.new(a.shape.first) { |row| a.stored.empty? ? 0 : a.stored[row, true].count_true }

      assert_equal(counts, starts.to_a.each_cons(2).map { |start, stop| stop - start })
      assert_sparse a.dense, Sparse.from_csr(starts, columns, values, shape: a.shape)
    end
  end

  def test_zeros_are_dropped_by_from_dense_and_eliminate_zeros
    each_kind_of_twins do |a|
      [Sparse.from_dense(a.dense), a.sparse.eliminate_zeros].each do |matrix|
        assert_sparse a.dense, matrix
        assert_equal cells_of(a.dense).count { |cell| cell != 0 }, matrix.nnz
      end
    end
    dense = twins(Rumo::DFloat, :scattered).dense

    each_form(dense) { |form| assert_sparse dense, Sparse.from_dense(form) }
  end

  def test_identities_and_diagonals
    [[3, 3], [2, 5], [5, 2]].product([-6, -1, 0, 1, 4]) do |(rows, columns), k|
      ones = Rumo::Int32.new(columns).seq.eq(Rumo::Int32.new(rows, 1).seq + k)

      assert_sparse Rumo::DFloat.cast(ones), Sparse.eye(rows, columns, k:)
    end
    ELEMENTS.product([-2, 0, 1]) do |type, k|
      vector = draw(type, 4)

      assert_sparse vector.diag(k), Sparse.diag(vector, k:)
      assert_sparse type.cast(Rumo::Int32.eye(3)), Sparse.eye(3, type:)
    end
    each_kind_of_twins(SMALL) { |a| assert_twin a.dense.diagonal.dup, a.sparse.diagonal }
  end

  def test_transposing_and_compressing
    check = lambda do |a, _pattern|
      assert_sparse a.dense.transpose, a.sparse.transpose
      refute_equal a.sparse.compression, a.sparse.transpose.compression
      COMPRESSIONS.each do |compression|
        compressed = a.sparse.compress(compression)

        assert_equal [compression, a.sparse.nnz], [compressed.compression, compressed.nnz]
        assert_sparse a.dense, compressed
      end
    end
    each_kind_of_twins(&check)
    each_twins([Rumo::Int8], LARGE, &check)
  end

  def test_stacking
    each_kind_of_twins(SMALL) do |a, pattern|
      parts = [a, twins(a.type, pattern, :columns), twins(a.type, pattern, :rows)]

      assert_sparse Rumo::NArray.vstack(parts.map(&:dense)), Sparse.vstack(parts.map(&:sparse))
      assert_sparse Rumo::NArray.hstack(parts.map(&:dense)), Sparse.hstack(parts.map(&:sparse))
    end
  end

  def test_stacking_mixed_types_and_empty_parts
    parts = [Rumo::Int8, Rumo::SFloat].map { |type| twins(type, :full) }
    blank = twins(Rumo::DFloat, :blank)

    assert_sparse Rumo::NArray.vstack(parts.map(&:dense)), Sparse.vstack(parts.map(&:sparse))
    assert_sparse blank.dense, Sparse.vstack([twins(Rumo::DFloat, :no_rows).sparse, blank.sparse])
  end

  def test_casts
    each_twins(ELEMENTS, SMALL.slice(:scattered)) do |a|
      ELEMENTS.each do |type|
        compare(-> { a.dense.cast_to(type) }, -> { a.sparse.cast_to(type) }) { |*both| assert_sparse(*both) }
      end
    end
  end

  def test_equality_is_by_value
    each_twins([Rumo::Int16, Rumo::DComplex], SMALL) do |a, pattern|
      other = twins(a.type, pattern)

      assert_equal a.sparse, Sparse.from_dense(a.dense)
      assert_equal a.dense == other.dense, a.sparse == other.sparse
      refute_equal a.sparse, Sparse.vstack([a.sparse, a.sparse * 0])
    end
  end

  def test_marshal_keeps_entries_and_compression
    each_kind_of_twins do |a|
      copy = Marshal.load(Marshal.dump(a.sparse))

      assert_sparse a.dense, copy
      assert_equal [a.sparse.nnz, a.sparse.compression, true], [copy.nnz, copy.compression, copy.frozen?]
    end
  end

  def test_a_matrix_shares_nothing_that_can_be_written
    assert_keeps_its_values(Rumo::DFloat[2, 3]) { |values| Sparse.from_entries([0, 1], [0, 1], values) }
    assert_keeps_its_values(Rumo::Int32[0, 2]) { |columns| Sparse.from_csr([0, 1, 2], columns, [2, 3], shape: [2, 3]) }
    assert_keeps_its_values(Rumo::DFloat[2, 3]) { |values| Sparse.diag(values) }
    assert_keeps_its_values(Rumo::DFloat[[2, 3]]) { |dense| Sparse.from_dense(dense) }
    each_twins do |a|
      [*a.sparse.entries, *a.sparse.to_csr, a.sparse.to_dense].reject(&:frozen?).each { |part| part.fill(1) }

      assert_sparse a.dense, a.sparse
    end
  end

  def test_every_method_takes_a_matrix_that_is_still_pending
    calls = [:entries, :to_csr, :to_dense, :diagonal, :eliminate_zeros, :inspect, :norm, Marshal.method(:dump),
             ->(s) { Sparse.vstack([s, s]) }, ->(s) { Sparse.hstack([s, s]) }, ->(s) { s[1, 1] },
             ->(s) { s[[2, 0], 1..] }, ->(s) { s.compress(:columns) }, ->(s) { s.dot(s.transpose) },
             ->(s) { s - Sparse.eye(*s.shape) }, ->(s) { s.cast_to(Rumo::Int8) }, ->(s) { s + s.to_dense },
             ->(s) { s.argmax(axis: 0) }]
    each_twins([Rumo::DFloat], SMALL.slice(:scattered)) do |a|
      row = draw(a.type, a.shape.last)
      with_settings(fusion: true, fusion_threshold: 1) do
        calls.map(&:to_proc).each do |call|
          assert_equal bits_of(call.call((a.sparse * row).compute)), bits_of(call.call(a.sparse * row))
        end
      end
    end
  end

  def test_indices_may_be_ranges_and_offsets_must_be_integers
    assert_equal Sparse.eye(2), Sparse.from_entries(0..1, 0..1, 1.0)
    assert_refusals(TypeError => [-> { Sparse.eye(2).diagonal(1.5) }, -> { Sparse.eye(2, k: 0.5) },
                                  -> { Sparse.diag([1], k: nil) }])
  end

  def test_strict_mode_refuses_an_inplace_operand_that_a_sparse_result_leaves_alone
    with_settings(strict: true) do
      assert_raises(Rumo::NArray::StrictError) { Rumo::DFloat.ones(2, 2).inplace * Sparse.eye(2) }
    end
  end

  def test_no_dense_array_is_made_unasked
    matrix = Sparse.eye(2)
    [-> { Rumo::NArray.cast(matrix) }, -> { Rumo::DFloat.cast(matrix) }, -> { Rumo::NArray.vstack([matrix]) },
     -> { Rumo::DFloat.zeros(2, 2).store(matrix) }].each do |call|
      assert_match(/to_dense/, assert_raises(Rumo::NArray::CastError, &call).message)
    end
  end

  def test_refusals
    assert_refusals(
      IndexError => [-> { Sparse.from_entries([2], [0], 1, shape: [2, 2]) }, -> { Sparse.from_entries([0], [-1], 1) },
                     -> { Sparse.from_entries([0], Rumo::Int64[2**32], 1, shape: [2, 2]) },
                     -> { Sparse.from_csr([0, 1], [2], [1], shape: [1, 2]) }],
      ShapeError => [-> { Sparse.from_entries([0, 1], [0], 1) }, -> { Sparse.from_entries([0], [0], [1, 2]) },
                     -> { Sparse.vstack([Sparse.eye(2), Sparse.eye(3)]) }]
    )
  end
end
