# frozen_string_literal: true

require_relative "../support/linalg_test_case"

# What every function takes and refuses.
class LinalgOperandsTest < LinalgTestCase
  OF_ONE_MATRIX = %i[
    inv pinv det slogdet cond matrix_rank lu lu_fact cholesky ldl qr rq polar svd svdvals eigh eigvalsh eig eigvals
    hessenberg schur matrix_balance expm sqrtm logm signm sinm tanhm
  ].freeze

  def test_types
    { Rumo::Bit => Rumo::DFloat, Rumo::Int8 => Rumo::DFloat, Rumo::UInt64 => Rumo::DFloat, Rumo::HFloat => Rumo::SFloat,
      Rumo::BFloat => Rumo::SFloat, Rumo::SComplex => Rumo::SComplex }.each do |given, result|
      assert_array result, [[1, -1], [0, 1]], Linalg.inv(given[[1, 1], [0, 1]])
    end
    assert_instance_of Rumo::DComplex, Linalg.solve(Rumo::SComplex[[1]], Rumo::DFloat[1])
    assert_equal [0.25, 1], [Linalg.det([[1r / 4]]), Linalg.matrix_rank([[1, 0], [0, 1e-3]], tol: 0.01)]
    assert_instance_of Rumo::SFloat, Linalg.svdvals(Rumo::SComplex[[1]])
  end

  def test_any_view_gives_the_same_and_stays_as_it_was
    a = positive(noise(Rumo::DFloat, 5, 5))
    OF_ONE_MATRIX.each do |name|
      each_layout(a) do |view|
        assert_equal Linalg.public_send(name, a), Linalg.public_send(name, view.inplace), name
        assert_equal a, view
      end
    end
  end

  def test_a_stack_gives_the_result_of_each_matrix
    stack = positive(noise(Rumo::DComplex, 3, 4, 4))
    (OF_ONE_MATRIX - [:schur]).each do |name|
      together, alone = [stack, stack[2, false]].map { |a| [Linalg.public_send(name, a)].flatten.compact }

      context(name) { together.zip(alone) { |all, one| assert_near one, Rumo::DComplex.cast(all[2, false]) } }
    end
  end

  def test_stacks_broadcast_and_threads_do_not_change_them
    a = noise(Rumo::DFloat, 900, 1, 3, 3)
    b = noise(Rumo::DFloat, 4, 3, 2)

    assert_equal Linalg.solve(a[77, 0, false], b[3, false]), Linalg.solve(a, b)[77, 3, false]
    assert_same_on_any_threads { Linalg.solve(a, b) }
  end

  def test_empty_matrices
    empty = Rumo::DFloat.zeros(0, 0)
    tall = Rumo::DFloat.zeros(3, 0)

    assert_equal [1, 0, 0], [Linalg.det(empty), Linalg.matrix_rank(tall), Linalg.norm(tall)]
    assert_equal [[0], [3, 3], [0, 0]], Linalg.svd(tall).map(&:shape)
    assert_equal Rumo::DFloat.eye(3), Linalg.qr(tall).first
    assert_equal Rumo::DFloat.zeros(3, 3), Linalg.matmul(tall, tall.transpose)
    assert_equal [0], Linalg.lstsq(tall, [1, 2, 3]).first.shape
    [empty, Rumo::DFloat.zeros(0, 2, 2)].product(OF_ONE_MATRIX - %i[det slogdet cond matrix_rank]) do |a, name|
      context(name) { assert_empty [Linalg.public_send(name, a)].flatten.first }
    end
  end

  def test_a_singular_or_indefinite_matrix_is_named
    singular = [[1, 2], [2, 4]]

    assert_match(/singular/, assert_raises(LinalgError) { Linalg.solve(singular, [1, 2]) }.message)
    assert_match(/singular.*at \[1\]/, assert_raises(LinalgError) { Linalg.inv([[[1, 0], [0, 1]], singular]) }.message)
    assert_match(/order 2 is not positive/, assert_raises(Linalg::LapackError) { Linalg.cholesky(singular) }.message)
    assert_output(nil, /U\[1, 1\] is exactly zero/) { Linalg.lu_fact(singular) }
  end

  def test_nan_and_infinity_are_refused_or_come_out
    [NAN, INFINITY].product([3, 150], OF_ONE_MATRIX) do |value, side, name|
      a = Rumo::DFloat.eye(side).tap { |matrix| matrix[1, 1] = value }
      parts = [Linalg.public_send(name, a)].flatten.compact

      refute_empty(parts.reject { |part| Rumo::DComplex.cast(part).isfinite.all? }, name) if value.nan?
    rescue LinalgError => e
      assert_match(/NaN or infinity|not positive/, e.message)
    end
  end

  def test_refusals
    square = Rumo::DFloat.eye(2)

    assert_refusals(
      ShapeError => [-> { Linalg.inv([1, 2]) }, -> { Linalg.det([[1, 2]]) }, -> { Linalg.solve(square, [1, 2, 3]) },
                     -> { Linalg.solve(Rumo::DFloat.ones(2, 1, 1), Rumo::DFloat.ones(3, 1, 1)) },
                     -> { Linalg.orth([square, square]) }, -> { Linalg.solve_banded([1, 1], square, [1, 2]) }],
      ArgumentError => [-> { Linalg.inv(Rumo::RObject[[1]]) }, -> { Linalg.qr(square, mode: "thin") },
                        -> { Linalg.lu_solve(square, [1, 3], [1, 2]) }, -> { Linalg.norm(square, 3) },
                        -> { Linalg.matrix_power(square, 0.5) }, -> { Linalg.cholesky(square, uplo: "X") }],
      RangeError => [-> { Linalg.eigh(square, vals_range: 1..2) }]
    )
  end
end
