# frozen_string_literal: true

require_relative "../support/linalg_test_case"

# Each set of factors has its form, and multiplies back to the matrix.
class FactorsTest < LinalgTestCase
  def test_lu
    each_awkward_matrix do |a|
      permutation, lower, upper = Linalg.lu(a)

      assert_matrix a, product(permutation, lower, upper)
      assert_matrix a, product(*Linalg.lu(a, permute_l: true))
      assert_equal [lower.tril, upper.triu], [lower, upper]
    end
  end

  def test_cholesky_reads_one_triangle
    each_matrix(SQUARES) do |a|
      a = positive(a)
      upper = Linalg.cholesky(a.triu)
      lower = Linalg.cholesky(a.tril, uplo: "L")

      assert_matrix a, product(adjoint(upper), upper)
      assert_matrix a, product(lower, adjoint(lower))
      assert_equal [lower.tril, upper.triu], [lower, upper]
    end
  end

  def test_ldl
    each_matrix(SQUARES) do |a|
      %w[U L].each do |uplo|
        outer, middle = Linalg.ldl(hermitian(a), uplo:)

        assert_matrix hermitian(a), product(outer, middle, adjoint(outer))
        assert_equal middle.tril(1).triu(-1), middle
      end
    end
  end

  def test_qr
    each_awkward_matrix do |a|
      %w[reduce economic].each do |mode|
        q, r = Linalg.qr(a, mode:)

        assert_matrix a, product(q, r)
        assert_orthonormal q
        assert_equal r.triu, r
      end
    end
  end

  def test_qr_keeps_a_small_remainder_of_a_tall_matrix
    a = noise(Rumo::DFloat, 20_000, 2)
    a[true, 1] = a[true, 0] + (a[true, 1] * 1e-12)

    assert_in_epsilon Math.sqrt(20_000 / 3.0) * 1e-12, Linalg.qr(a, mode: "r")[1, 1].abs, 0.05
  end

  def test_rq
    each_matrix do |a|
      %w[full economic].each do |mode|
        r, q = Linalg.rq(a, mode:)

        assert_matrix a, product(r, q)
        assert_orthonormal adjoint(q)
        assert_equal r.triu(r.shape[-1] - r.shape[-2]), r
      end
    end
  end

  def test_svd
    each_awkward_matrix do |a|
      values, u, vt = Linalg.svd(a)
      thin = Linalg.svd(a, job: "S")

      assert_matrix a, product(u, Linalg.diagsvd(values, *a.shape.last(2)), vt)
      assert_matrix a, product(thin[1] * thin[0].expand_dims(-2), thin[2])
      [u, vt].each { |factor| assert_orthonormal factor }
      assert_matrix values.sort(axis: -1, descending: true), Linalg.svdvals(a)
    end
  end

  def test_range_and_null_space
    a = noise(Rumo::DComplex, 8, 3).dot(noise(Rumo::DComplex, 3, 7))
    range = Linalg.orth(a)
    null = Linalg.null_space(a)

    assert_equal [3, [8, 3], [7, 4]], [Linalg.matrix_rank(a), range.shape, null.shape]
    assert_matrix a, product(range, adjoint(range), a)
    assert_matrix a.class.zeros(8, 4), product(a, null), scale: a
  end

  def test_polar_and_procrustes
    each_matrix(SQUARES) do |a|
      unitary, stretch = Linalg.polar(a)

      assert_matrix a, product(unitary, stretch)
      assert_matrix a, product(*Linalg.polar(a, side: "left").reverse)
      assert_matrix unitary, Linalg.orthogonal_procrustes(positive(a), positive(a).dot(unitary)).first, scale: a * 10
    end
  end
end
