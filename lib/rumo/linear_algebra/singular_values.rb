# frozen_string_literal: true

module Rumo
  # The singular value decomposition, and what follows from it. Every `driver` gives the same result.
  module LinearAlgebra
    module_function

    def svd(a, driver: "svd", job: "A")
      Operands.choice(driver, "driver", %w[svd sdd])
      routines = { "A" => :svd_full, "S" => :svd_thin, "N" => :svd_values }
      letter = (job in String | Symbol) ? job[0]&.upcase : job
      Routines.run(routines[Operands.choice(letter, "job", routines.keys)], Operands.matrix(a)).values_at(0, 1, 2)
    end

    def svdvals(a, driver: "sdd") = svd(a, driver:, job: "N").first

    def diagsvd(s, m, n)
      values = Operands.array(s)
      count = [m, n].min
      raise ArgumentError, "size of s must be equal to m or n, whichever is less" if values.shape.last != count

      matrices = Placement.beside(values) { values.class.zeros(*values.shape[...-1], m, n) }
      matrices.diagonal.store(values) unless matrices.empty?
      matrices
    end

    def pinv(a, driver: "svd", rcond: nil)
      a = Operands.matrix(a)
      values, u, vt = svd(a, driver:, job: "S")
      inverses = Rumo.where(Rank.significant(values, a, rcond), values.reciprocal, 0)
      Matrices.product(Matrices.adjoint(vt) * inverses.expand_dims(-2), Matrices.adjoint(u))
    end

    def matrix_rank(a, tol: nil, driver: "svd")
      a = Operands.array(a)
      return a.ne(0).any? ? 1 : 0 if a.ndim < 2

      values = svdvals(a, driver:)
      counted = tol ? values.gt(DFloat.cast(tol).expand_dims(-1)) : Rank.significant(values, a, nil)
      Int32.cast(Matrices.reduce(Int32.cast(counted), :sum)).extract
    end

    def orth(a, rcond: nil)
      a = Operands.single_matrix(a)
      values, u, = svd(a, job: "S")
      u[true, 0...Rank.of(values, a, rcond)].dup
    end

    def null_space(a, rcond: nil)
      a = Operands.single_matrix(a)
      values, _u, vt = svd(a, job: a.shape.first < a.shape.last ? "A" : "S")
      Matrices.adjoint(vt[Rank.of(values, a, rcond)...a.shape.last, true]).dup
    end

    def polar(a, side: "right")
      is_right = Operands.choice(side, "side", %w[left right]) == "right"
      values, u, vt = svd(a, job: "S")
      axes = is_right ? Matrices.adjoint(vt) : u
      [Matrices.product(u, vt), Matrices.product(axes * values.expand_dims(-2), Matrices.adjoint(axes))]
    end

    def orthogonal_procrustes(a, b)
      a = Operands.matrix(a)
      b = Operands.matrix(b, "b")
      if a.shape.last(2) != b.shape.last(2)
        raise NArray::ShapeError, "incompatible dimensions: a has shape #{a.shape}, and b #{b.shape}"
      end

      values, u, vt = svd(matmul(Matrices.adjoint(a), b), job: "S")
      [Matrices.product(u, vt), Matrices.reduce(values, :sum)]
    end

    # Tells the singular values of a matrix from those that rounding has left in place of zeros.
    module Rank
      module_function

      def significant(values, a, rcond)
        rcond = a.shape.last(2).max * values.class::EPSILON if rcond.nil? || rcond < 0
        values.gt(values.empty? ? 0 : values[false, 0..0] * rcond)
      end

      def of(values, a, rcond) = significant(values, a, rcond).count_true
    end
    private_constant :Rank
  end
end
