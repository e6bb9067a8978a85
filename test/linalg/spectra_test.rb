# frozen_string_literal: true

require_relative "../support/linalg_test_case"

# Eigenvalues, Schur's forms, and the functions and norms that rest on them.
class SpectraTest < LinalgTestCase
  def test_hermitian_matrices
    each_awkward_matrix(SQUARES) do |a|
      a = hermitian(a)
      values, vectors = Linalg.eigh(a.triu)

      assert_matrix a, product(vectors * values.expand_dims(-2), adjoint(vectors))
      assert_orthonormal vectors
      assert_matrix values.sort(axis: -1), Linalg.eigvalsh(a.tril, uplo: "L")
    end
  end

  def test_a_generalised_problem_and_a_range_of_it
    each_matrix([[7, 7]]) do |a|
      values, vectors = Linalg.eigh(hermitian(a), positive(a), vals_range: 2..4)

      assert_matrix product(hermitian(a), vectors), product(positive(a), vectors) * values
      assert_matrix a.class.eye(3), product(adjoint(vectors), positive(a), vectors)
      assert_matrix Linalg.eigvalsh(hermitian(a), positive(a))[2..4], values
    end
  end

  def test_the_second_difference_has_its_known_eigenvalues
    expected = 2 - (2 * Rumo::NMath.cos(Rumo::DFloat.new(200).seq(1) * Math::PI / 201))
    main, beside = [2, -1].map { |value| Rumo::DFloat.new(200).fill(value) }

    assert_matrix expected, Linalg.eigh_tridiagonal(main, beside[1..]).first
    assert_matrix expected, Linalg.eigvalsh_tridiagonal(main, beside[1..])
    assert_matrix expected, Linalg.eigvals_banded(Rumo::NArray.stack([beside, main]))
  end

  def test_any_square_matrix
    each_awkward_matrix(SQUARES) do |a|
      values, left, right = Linalg.eig(a, left: true)

      assert_matrix product(a, right), right * values.expand_dims(-2), scale: a
      assert_matrix product(adjoint(left), a), adjoint(left) * values.expand_dims(-1), scale: a
      assert_matrix values.real.new_ones, right.norm(axis: -2)
    end
  end

  def test_matrices_that_stall_or_overflow_a_plain_iteration
    cycle = Rumo::DFloat.eye(12).roll(1, axis: 0)
    jordan = Rumo::DFloat.new(60, 60).eye(1, 1)

    assert_matrix Rumo::DFloat.ones(12), Linalg.eigvals(cycle)**12
    assert_matrix Rumo::DFloat.ones(60), Linalg.eig(jordan).last[0, true].abs
  end

  def test_repeated_eigenvalues
    [4, 27, 76, 140].product([1, 1 + 1i]) do |side, factor|
      projection = (Rumo::DFloat.eye(side) - (1.0 / side)) * factor
      values, _, vectors = Linalg.eig(projection)

      assert_matrix Rumo::DFloat.ones(side).tap { _1[0] = 0 }, (Linalg.eigvals(projection) / factor).real.sort
      assert_matrix product(projection, vectors), vectors * values
    end
  end

  def test_a_real_matrix_has_conjugate_pairs
    values, _, vectors = Linalg.eig([[0, -2, 0], [2, 0, 0], [1, 1, 3]])
    first = values.imag.argmax

    assert_close 2i, values[first]
    assert_equal [values[first].conj, vectors[true, first].conj], [values[first + 1], vectors[true, first + 1]]
    assert_equal [0, 0, 0], vectors[true, values.real.argmax].imag.to_a
  end

  def test_hessenberg_and_schur
    each_awkward_matrix(SQUARES) do |a|
      [Linalg.hessenberg(a, calc_q: true), Linalg.schur(a)].each do |form, basis|
        assert_matrix a, product(basis, form, adjoint(basis))
        assert_orthonormal basis
        assert_equal form.triu(-1), form
      end
    end
  end

  def test_balancing_is_an_exact_similarity
    scales = 10.0**Rumo::DFloat.new(6).seq
    a = noise(Rumo::DFloat, 6, 6) * scales / scales.expand_dims(1)
    balanced, change = Linalg.matrix_balance(a)

    assert_equal a.dot(change), change.dot(balanced)
    assert_operator balanced.abs.max, :<, 10
  end

  def test_roots_logarithms_and_exponentials_undo_each_other
    each_matrix([[1, 1], [7, 7], [2, 30, 30]]) do |a|
      root = Linalg.sqrtm(a)

      assert_matrix a, product(root, root), scale: a * 10
      assert_matrix a, Linalg.expm(Linalg.logm(a)), scale: a * 100
      assert_matrix identity(a), Linalg.matrix_power(Linalg.signm(a), 2), scale: a * 1000
    end
  end

  def test_functions_of_a_diagonal_matrix_are_those_of_its_elements
    values = Rumo::DFloat[-2, 0.5, 30]
    %i[exp sin cos tan sinh cosh tanh].each do |name|
      assert_matrix Rumo::NMath.public_send(name, values).diag, Linalg.public_send(:"#{name}m", values.diag)
    end
  end

  def test_the_exponential_of_a_badly_scaled_triangle
    assert_cells [Math::E, 1e12 * Math.sinh(1), 0, 1 / Math::E], Linalg.expm([[1, 1e12], [0, -1]]), tolerance: 1e-13
    assert_cells [0, 0, 0, Math::E], Linalg.expm([[-1e20, 0], [0, 1]])
    assert_cells [1, 0, 0, -1], Linalg.signm([[1e200, 0], [0, -1e200]]).real
  end

  def test_norms_and_condition_numbers
    a = [[3, 0], [4, 5]]
    { nil => 50**0.5, "fro" => 50**0.5, 1 => 7, -1 => 5, "inf" => 9, "-inf" => 3, 2 => 45**0.5, -2 => 5**0.5,
      "nuc" => 80**0.5 }.each { |order, norm| assert_close norm, Linalg.norm(a, order), 1e-12 }

    assert_array Rumo::DFloat, [[7, 5]], Linalg.norm(a, 1, axis: 0, keepdims: true)
    assert_close 3, Linalg.cond(a), 1e-12
    assert_array Rumo::DFloat, [1, INFINITY], Linalg.cond([[[1, 0], [0, 1]], [[1, 2], [2, 4]]], 1)
  end
end
