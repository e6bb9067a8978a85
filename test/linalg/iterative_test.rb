# frozen_string_literal: true

require_relative "../support/linalg_test_case"

class ConjugateGradientsTest < LinalgTestCase
  def test_solutions_of_each_type
    each_matrix([[1, 1], [2, 2], [7, 7], [60, 60]]) do |factor|
      a = positive(factor)
      b = noise(a.class, a.shape.first)
      x = Linalg.cg(a, b, rtol: 1e-13)

      assert_instance_of a.class, x
      assert_solves a, x.expand_dims(1), b.expand_dims(1)
    end
  end

  def test_sparse_matrices_and_preconditioners
    each_matrix([[30, 30]]) do |factor|
      a = positive(factor.tril(1).triu)
      b = noise(a.class, 30)
      preconditioner = Rumo::Sparse.diag(1 / a.diagonal.real)
      %i[rows columns].each do |compression|
        x = Linalg.cg(Rumo::Sparse.from_dense(a).compress(compression), b, rtol: 1e-13, preconditioner:)

        assert_instance_of a.class, x
        assert_solves a, x.expand_dims(1), b.expand_dims(1)
      end
    end
  end

  def test_a_sparse_system_too_large_to_be_dense
    size = 200_000
    a = (Rumo::Sparse.eye(size) * 4e300) - ((Rumo::Sparse.eye(size, k: 1) + Rumo::Sparse.eye(size, k: -1)) * 1e300)

    assert_operator (Linalg.cg(a, a.sum(axis: 1), rtol: 1e-10) - 1).abs.max, :<, 1e-6
  end

  def test_result_types
    assert_array Rumo::DFloat, [1, 2], Linalg.cg([[4, 1], [1, 3]], [6, 7])
    assert_array Rumo::DFloat, [1, 2], Linalg.cg(Rumo::SFloat[[4, 1], [1, 3]], Rumo::Int8[6, 7])
    assert_array Rumo::DComplex, [1i, 2i], Linalg.cg([[4, 1], [1, 3]], [6i, 7i])
  end

  def test_the_true_residual_meets_the_looser_tolerance
    a = second_differences(200) + (Rumo::DFloat.eye(200) / 10)
    b = noise(Rumo::DFloat, 200)
    { {} => 1e-5 * b.norm, { rtol: 1e-10 } => 1e-10 * b.norm, { rtol: 0, atol: 1e-3 } => 1e-3,
      { rtol: 1e-2, atol: 1e-9 } => 1e-2 * b.norm }.each do |tolerances, goal|
      assert_includes (goal / 10)..goal, (b - a.dot(Linalg.cg(a, b, **tolerances))).norm
    end
  end

  def test_columns_are_solved_one_by_one
    assert_array Rumo::DFloat, [[1, 0, 1], [2, 0, 0]], Linalg.cg([[4, 1], [1, 3]], [[6, 0, 4], [7, 0, 1]])
  end

  def test_a_good_guess_needs_no_step_and_is_not_the_result_itself
    guess = Rumo::DFloat[1, 2]
    x = Linalg.cg([[4, 1], [1, 3]], [6, 7], x0: guess, maxiter: 0)

    assert_equal guess, x
    x[0] = 9
    assert_equal [1, 2], guess.to_a
  end

  def test_a_guess_that_is_far_off
    assert_array Rumo::DFloat, [1, 2], Linalg.cg([[4, 1], [1, 3]], [6, 7], x0: [1e30, -1e30], rtol: 1e-14)
  end

  def test_operands_in_any_layout_are_left_alone
    a = positive(noise(Rumo::DFloat, 5, 5))
    b = noise(Rumo::DFloat, 5)
    expected = Linalg.cg(a, b, x0: b, rtol: 1e-14)
    Layouts::NAMES.each do |layout|
      matrix, side = [a, b].map { |operand| Layouts.copy(operand, layout).inplace }

      assert_near expected, Linalg.cg(matrix, side, x0: side, rtol: 1e-14)
      assert_equal [a, b], [matrix, side]
    end
  end

  def test_zero_and_empty_sides
    assert_array Rumo::DFloat, [0, 0], Linalg.cg([[4, 1], [1, 3]], [0, 0], x0: [5, 5])
    assert_equal [0], Linalg.cg(Rumo::DFloat.zeros(0, 0), Rumo::DFloat.zeros(0)).shape
    assert_equal [2, 0], Linalg.cg([[4, 1], [1, 3]], Rumo::DFloat.zeros(2, 0)).shape
  end

  def test_extreme_scales
    a = Rumo::DFloat[[4, 1], [1, 3]]
    [[1e300, 1e300], [1e-300, 1e-300], [1, 2e307], [1e150, 1e-150], [1e-59, 1e59], [2.0**-1070, 2.0**-1070]]
      .each do |of_a, of_b|
      x = Linalg.cg(a * of_a, Rumo::DFloat[6, 7] * of_b, rtol: 1e-14)

      context("#{of_a} #{of_b}") { assert_cells [1, 2], x / (of_b / of_a) }
    end
  end

  def test_a_preconditioner_of_any_scale_saves_steps
    scales = Rumo::DFloat.logspace(0, 3, 80)
    a = (second_differences(80) + (Rumo::DFloat.eye(80) * 8)) * scales.outer(scales)
    b = a.dot(1 / scales)
    jacobi = ->(residual) { residual.inplace / a.diagonal }

    assert_raises(LinalgError) { Linalg.cg(a, b, rtol: 1e-14, maxiter: 20) }
    [jacobi, ->(residual) { jacobi.call(residual) * 1e-250 }, (1e250 / a.diagonal).diag].each do |preconditioner|
      assert_cells [1] * 80, Linalg.cg(a, b, rtol: 1e-14, maxiter: 20, preconditioner:) * scales, tolerance: 1e-9
    end
  end

  def test_a_function_stands_for_the_matrix
    a = positive(noise(Rumo::DComplex, 9, 9))
    b = noise(Rumo::DComplex, 9)

    assert_equal Linalg.cg(a, b), Linalg.cg(a.method(:dot), b)
  end

  def test_failures_give_the_residual
    ones = Rumo::DFloat.ones(50)
    { /did not converge: after 3 steps the residual is 4.\d+ times .* 1e-05 was asked/ =>
        -> { Linalg.cg(second_differences(50), ones, maxiter: 3) },
      /a is not positive definite: after 0 steps the residual is 1 times/ => -> { Linalg.cg(-ones.diag, ones) },
      /a is not positive definite: after 1 steps/ => -> { Linalg.cg([[1, 2], [2, 1]], [1, 0]) },
      /preconditioner is not positive definite/ => -> { Linalg.cg(ones.diag, ones, preconditioner: :-@.to_proc) },
      /no nearer: .* residual is \S+e-1\d/ =>
        -> { Linalg.cg(second_differences(50), noise(Rumo::DFloat, 50), rtol: 0, maxiter: 2**62) } }
      .each { |message, call| assert_match message, assert_raises(LinalgError, &call).message }
  end

  def test_a_matrix_that_is_not_symmetric_ends_even_an_endless_search
    assert_raises(LinalgError) { Linalg.cg([[1, 3], [-3, 1]], [1, 2], maxiter: 2**62) }
  end

  def test_refusals
    a = Rumo::DFloat.eye(2)

    assert_refusals(
      LinalgError => [-> { Linalg.cg(Rumo::Sparse.diag([1, INFINITY]), [1, 1]) },
                      -> { Linalg.cg(a * NAN, [1, 1]) }, -> { Linalg.cg(a, [1, INFINITY]) },
                      -> { Linalg.cg(a, [1, 1], x0: [NAN, 0]) }, -> { Linalg.cg(->(x) { x * NAN }, [1, 1]) }],
      ShapeError => [-> { Linalg.cg([[1, 2]], [1]) }, -> { Linalg.cg(a, [1, 2, 3]) }, -> { Linalg.cg(a, 1) },
                     -> { Linalg.cg([a, a], [1, 1]) }, -> { Linalg.cg(a, [1, 1], x0: [1]) },
                     -> { Linalg.cg(a, [1, 1], preconditioner: [[1]]) }, -> { Linalg.cg(->(_) { [1] }, [1, 1]) }],
      ArgumentError => [-> { Linalg.cg(a, [1, 1], rtol: -1) }, -> { Linalg.cg(a, [1, 1], atol: NAN) },
                        -> { Linalg.cg(a, [1, 1], maxiter: 1.5) }, -> { Linalg.cg(->(x) { x * 1i }, [1, 1]) }]
    )
  end

  private

  def second_differences(size)
    beside = Rumo::DFloat.ones(size - 1)
    (Rumo::DFloat.eye(size) * 2) - beside.diag(1) - beside.diag(-1)
  end
end

class TruncatedSvdTest < LinalgTestCase
  def test_flat_spectra_of_each_type
    each_matrix([[130, 90], [90, 130]]) { |a| [1, 6].each { |k| assert_truncates a, k } }
  end

  def test_small_matrices_up_to_their_shorter_side
    each_matrix([[1, 1], [9, 4], [1, 5]]) { |a| (1..a.shape.min).each { |k| assert_truncates a, k } }
  end

  def test_sparse_matrices
    each_matrix([[130, 90], [90, 130], [5, 4]]) do |full|
      a = full * full.real.gt(0.8)

      %i[rows columns].each { |lines| assert_truncates a, 4, given: Rumo::Sparse.from_dense(a).compress(lines) }
    end
    assert_truncates Rumo::DFloat.eye(70, 80), 3, given: Rumo::Sparse.eye(70, 80, type: Rumo::Bit)
    assert_truncates Rumo::DFloat.zeros(70, 80), 3, given: Rumo::Sparse.from_entries([], [], 1.0, shape: [70, 80])
  end

  def test_a_sparse_matrix_too_large_to_be_dense
    a = Rumo::Sparse.diag(1 / Rumo::DFloat.new(100_000).seq(1), k: 7)

    assert_cells [1, 0.5], Linalg.truncated_svd(a, 2).first
  end

  def test_other_functions_ask_for_a_dense_matrix
    a = Rumo::Sparse.eye(2)
    [[:svd, a], [:inv, a], [:norm, a], [:solve, a, [1, 1]], [:dot, [1, 1], a], [:cg, a, a]].each do |call|
      assert_match(/to_dense/, assert_raises(ArgumentError) { Linalg.public_send(*call) }.message)
    end
  end

  def test_fewer_values_than_asked_for
    [[], [1], [3, 2, 1]].each { |values| assert_truncates with_spectrum(values), 6 }
    assert_truncates Rumo::DFloat.ones(100, 80), 3
  end

  def test_every_copy_of_a_repeated_value_is_found
    tail = Rumo::DFloat.linspace(0.99, 0.1, 180).to_a
    [[1] * 2, [1] * 3, [2, 1, 1, 1, 1, 1], [1, 1 + 1e-13, 1 + 2e-13, 1 + 1e-10], [1] * 12].each do |head|
      context(head) { assert_truncates with_spectrum(head + tail), 7 }
    end
    assert_truncates Rumo::DFloat.eye(100), 5
  end

  def test_values_that_fall_below_rounding
    assert_truncates with_spectrum(Rumo::DFloat.logspace(0, -60, 31).to_a), 12
  end

  def test_extreme_scales
    a = noise(Rumo::DComplex, 70, 60)
    expected = Linalg.svdvals(a)[0...3]

    [1e300, 1e-300, 1e59].each { |scale| assert_near expected, Linalg.truncated_svd(a * scale, 3).first / scale }
  end

  def test_a_generator_repeats_the_bits_on_any_threads
    a = noise(Rumo::DFloat, 120, 80)
    first, again, other = [1, 1, 2].map { |seed| Linalg.truncated_svd(a, 3, random: Rumo::RandomGenerator.new(seed)) }

    assert_equal first, again
    refute_equal first, other
    assert_same_on_any_threads { Linalg.truncated_svd(a, 3).last }
  end

  def test_no_values
    assert_equal [[0], [3, 0], [0, 2]], Linalg.truncated_svd(Rumo::DFloat.ones(3, 2), 0).map(&:shape)
    assert_equal [[0], [0, 0], [0, 2]], Linalg.truncated_svd(Rumo::DFloat.zeros(0, 2), 0).map(&:shape)
  end

  def test_the_limit_on_restarts_and_a_looser_tolerance
    a = noise(Rumo::DFloat, 200, 200)
    error = assert_raises(LinalgError) { Linalg.truncated_svd(a, 3, maxiter: 2) }

    assert_match(/after 2 restarts the residual is \S+ times/, error.message)
    assert_cells Linalg.svdvals(a).to_a.first(3), Linalg.truncated_svd(a, 3, maxiter: 2, rtol: 1e-2).first,
                 tolerance: 1e-2
  end

  def test_refusals
    a = Rumo::DFloat.eye(2)

    assert_refusals(
      LinalgError => [-> { Linalg.truncated_svd(a * NAN, 1) }],
      ShapeError => [-> { Linalg.truncated_svd([1, 2], 1) }, -> { Linalg.truncated_svd([a, a], 1) }],
      ArgumentError => [3, -1, 1.0, nil].map { |k| -> { Linalg.truncated_svd(a, k) } },
      TypeError => [-> { Linalg.truncated_svd(a, 1, random: 42) }]
    )
  end

  private

  def with_spectrum(values, size = 200)
    left, right = [size + 10, size].map { |rows| Linalg.qr(noise(Rumo::DFloat, rows, size), mode: "economic").first }
    (left * Rumo::DFloat.cast(values + ([0] * (size - values.size)))).dot(right)
  end

  def assert_truncates(a, k, given: a)
    values, u, vt = Linalg.truncated_svd(given, k)
    expected = Linalg.svdvals(a)[0...k]

    assert_equal [expected.class, a.class, a.class], [values, u, vt].map(&:class)
    assert_matrix expected.diag, values.diag
    assert_orthonormal u
    assert_orthonormal adjoint(vt)
    assert_matrix u * values, product(a, adjoint(vt)), scale: expected
    assert_matrix adjoint(vt) * values, product(adjoint(a), u), scale: expected
  end
end
