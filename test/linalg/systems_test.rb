# frozen_string_literal: true

require_relative "../support/linalg_test_case"

# Solutions, inverses, determinants and least squares.
class SystemsTest < LinalgTestCase
  def test_solutions_and_inverses
    each_matrix(SQUARES) do |a|
      b = noise(a.class, a.shape.last, 3)

      assert_solves a, Linalg.solve(a, b), b
      assert_solves a, Linalg.solve(a, b[true, 0]).expand_dims(-1), b[true, 0..0]
      assert_solves a, Linalg.inv(a), identity(a)
      assert_solves a, Linalg.lu_inv(*Linalg.lu_fact(a)), identity(a)
      { "N" => a, "T" => a.swapaxes(-1, -2), "C" => adjoint(a) }.each do |trans, system|
        assert_solves system, Linalg.lu_solve(*Linalg.lu_fact(a), b, trans:), b
      end
    end
  end

  def test_a_triangular_system_reads_one_triangle
    each_matrix(SQUARES) do |a|
      a = positive(a)

      assert_solves a.triu, Linalg.solve_triangular(a, a), a
      assert_solves a.tril, Linalg.solve_triangular(a, a, lower: true), a
    end
  end

  def test_positive_definite_systems
    each_matrix(SQUARES) do |a|
      %w[U L].each do |uplo|
        factor = Linalg.cho_fact(positive(a), uplo:)

        assert_solves positive(a), Linalg.cho_solve(factor, a, uplo:), a
        assert_solves positive(a), Linalg.cho_inv(factor, uplo:), identity(a)
      end
    end
  end

  def test_band_systems
    each_matrix([[40, 40]]) do |a|
      b = a[true, 0..1]
      general = a.tril(1).triu(-2)
      definite = hermitian(a).tril(2).triu(-2) + (20 * identity(a))

      assert_solves general, Linalg.solve_banded([2, 1], bands_of(general, [1, 0, -1, -2]), b), b
      assert_solves definite, Linalg.solveh_banded(bands_of(definite, [2, 1, 0]), b), b
      assert_solves definite, Linalg.solveh_banded(bands_of(definite, [0, -1, -2]), b, lower: true), b
    end
  end

  def test_determinants
    assert_close(-306, Linalg.det([[6, 1, 1], [4, -2, 5], [2, 8, 7]]))
    assert_close(-1i, Linalg.det([[0, 1], [1i, 0]]))
    assert_equal [0, [0, -INFINITY]], [Linalg.det([[1, 2], [2, 4]]), Linalg.slogdet([[1, 2], [2, 4]])]
    assert_close 1, Linalg.det(Rumo::DFloat[1e200, 1e200, 1e-200, 1e-200].diag), 1e-12
    assert_close 400 * Math.log(10), Linalg.slogdet(Rumo::DFloat.eye(400) * 10).last, 1e-12
  end

  def test_least_squares_leave_a_residual_that_is_orthogonal_to_the_columns
    each_matrix([[9, 4], [300, 20]]) do |a|
      b = noise(a.class, a.shape.first, 2)
      x, residuals, rank, values = Linalg.lstsq(a, b)

      assert_matrix product(adjoint(a), b), product(adjoint(a), a, x)
      assert_matrix ((b - a.dot(x)).abs**2).sum(axis: 0), residuals
      assert_matrix Linalg.svdvals(a), values
      assert_equal a.shape.last, rank
    end
  end

  def test_least_squares_give_the_shortest_of_many_solutions
    x, residuals, rank = Linalg.lstsq([[1, 1], [2, 2], [3, 3]], [2, 4, 6])

    assert_cells [1, 1], x, tolerance: 1e-12
    assert_equal [0, 1], [residuals.size, rank]
    assert_cells [1, 2], Linalg.lstsq([[1, 2]], [5]).first, tolerance: 1e-12
    assert_cells [1, 0], Linalg.lstsq([[1, 0], [0, 1e-4]], [1, 1], rcond: 1e-3).first
  end

  def test_the_pseudo_inverse_meets_the_conditions_of_penrose
    each_matrix do |full|
      [full, full[false, 0..0] * full[false, 0..0, true], full * 0].each do |a|
        inverse = Linalg.pinv(a)

        assert_matrix a, product(a, inverse, a)
        product(inverse, a).then { |projection| assert_matrix adjoint(projection), projection }
      end
    end
  end

  private

  def bands_of(matrix, offsets)
    Rumo::NArray.stack(offsets.map { |offset| matrix.diagonal(offset).pad([[[offset, 0].max, [-offset, 0].max]]) })
  end
end
