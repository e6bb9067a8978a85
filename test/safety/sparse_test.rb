# frozen_string_literal: true

require_relative "support/safety_test_case"

# Sparse matrices keep the guarantees, and their memory follows their entries.
class SparseSafetyTest < SafetyTestCase
  SIDE = 1_000_000

  def test_a_driven_expression_never_forms_its_dense_term
    require_linux
    isolated do
      Rumo.fusion = true
      matrix = scattered(SIDE, 5_000_000)
      row = Rumo::DFloat.new(SIDE).seq(1)
      total = nil
      growth = peak_growth { total = (matrix * Rumo::NMath.log(row.expand_dims(1) + row)).sum }
      rows, columns, values = matrix.entries

      assert_in_epsilon (values * Rumo::NMath.log(rows + columns + 2)).sum, total, 1e-12
      assert_operator growth, :<, 20 * MEGABYTE
    end
  end

  def test_checks_of_integers_do_not_scan_a_dense_term
    isolated do
      Rumo.fusion = true
      row = Rumo::Int64.new(5 * SIDE).seq(1)
      distances = (row.expand_dims(1) - row).abs

      assert_equal 3 * (row.size - 2), (Rumo::Sparse.eye(row.size, k: 2) * (9 / (distances + 1))).sum
    end
  end

  def test_joining_many_columns_to_rows_takes_no_row_starts_for_each
    require_linux
    isolated do
      limit_growth_to 512 * MEGABYTE
      column = Rumo::Sparse.eye(1, SIDE).transpose

      assert_equal 301, Rumo::Sparse.hstack([Rumo::Sparse.eye(SIDE, 1), *[column] * 300]).nnz
    end
  end

  def test_no_operation_costs_the_product_of_the_axes
    require_linux
    isolated do
      matrix = scattered(SIDE, 1000)
      limit_growth_to 1024 * MEGABYTE
      results = [matrix.dot(matrix.transpose), matrix + matrix.transpose, matrix[1.., (0..).step(2)],
                 Rumo::Sparse.hstack([matrix, matrix]), Rumo::NMath.sqrt(matrix), matrix.argmax(axis: 0)]

      assert(results.all? { |result| result.max.positive? })
      assert_raises(NoMemoryError) { matrix.to_dense }
    end
  end

  def test_running_out_of_memory_raises
    require_linux
    calls = [->(matrix) { matrix.dot(matrix.transpose) }, ->(matrix) { matrix + matrix.transpose },
             ->(matrix) { matrix[true, (0..).step(2).take(1000) * 50] }, ->(matrix) { matrix.compress(:columns) }]
    calls.each do |call|
      isolated do
        matrix = scattered(4000, 12_000_000).compute
        limit_growth_to 0

        assert_runs_out_of_memory { call.call(matrix) }
      end
    end
  end

  def test_long_products_are_interrupted_and_leave_their_operands
    isolated do
      matrix = scattered(4000, 4_000_000)
      dense = Rumo::DFloat.ones(4000, 4000)
      total = matrix.sum
      [-> { matrix.dot(matrix) }, -> { matrix.dot(dense) }, -> { matrix.sampled_dot(dense, dense) }].each do |call|
        assert_raises(Timeout::Error) { Timeout.timeout(0.1) { loop(&call) } }
      end

      assert_equal total, matrix.sum
    end
  end

  def test_a_pending_matrix_is_shared_by_threads_ractors_and_children
    isolated do
      $VERBOSE = nil
      pending = Array.new(3) { Rumo::Sparse.eye(100_000) * Rumo::DFloat.ones(100_000) * 2 }

      assert_equal [200_000] * 4, Array.new(4) { Thread.new { pending[0].compute.sum } }.map(&:value)
      isolated { assert_equal 200_000, pending[1].sum }
      assert Ractor.shareable?(pending[2])
      assert_equal 200_000, value_of(Ractor.new(pending[2], &:sum))
    end
  end

  def test_a_matrix_outlives_the_scope_that_frees_its_operands
    matrix = nil
    Rumo.scope do
      matrix = Rumo::Sparse.diag(Rumo::DFloat.ones(5000)) * (Rumo::DFloat.ones(5000) + 2)
      nil
    end
    Rumo::DFloat.zeros(5000).compute

    assert_equal 15_000, matrix.sum
  end

  def test_dead_matrices_are_collected
    require_linux
    isolated do
      Rumo.memory_allowance = 32 * MEGABYTE
      matrix = scattered(10_000, 200_000)

      assert_operator peak_growth { 300.times { Rumo::Sparse.vstack([matrix, matrix]) } }, :<, 100 * MEGABYTE
    end
  end

  private

  def scattered(side, count)
    random = Rumo::RandomGenerator.new(SEED)
    rows, columns = Array.new(2) { random.integers(count, high: side, type: Rumo::Int32) }
    Rumo::Sparse.from_entries(rows, columns, random.uniform(count), shape: [side, side])
  end
end
