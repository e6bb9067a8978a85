# frozen_string_literal: true

module Rumo
  # Triangular and unitary factors.
  module LinearAlgebra
    module_function

    def lu(a, permute_l: false)
      packed, _pivots, order = Routines.run(:lu, Operands.matrix(a))
      rows, columns = packed.shape.last(2)
      steps = [rows, columns].min
      lower = packed[false, 0...steps].tril(-1) + Matrices.identity(packed, rows, steps)
      upper = packed[false, 0...steps, true].triu
      return [Matrices.permutation(order, packed.class), lower, upper] unless permute_l

      [lower.empty? ? lower : lower.take_along_axis(order.argsort(axis: -1).expand_dims(-1), axis: -2), upper]
    end

    def lu_fact(a)
      packed, pivots = Routines.run(:lu, Operands.matrix(a))
      Singularity.warn_of(packed.diagonal.eq(0), "the factor U") unless packed.empty?
      [packed, pivots]
    end

    def cholesky(a, uplo: "U") = Routines.run(:cholesky, Operands.square(a), lower: Operands.lower?(uplo)).first

    alias cho_fact cholesky
    module_function :cho_fact

    def ldl(a, uplo: "U", hermitian: true)
      a = Operands.square(a)
      raise ArgumentError, "ldl takes a complex matrix as Hermitian only" if !hermitian && Operands.complex?(a)

      factors = Operands.lower?(uplo) || a.empty? ? Routines.run(:ldl, a) : Mirrored.ldl(a)
      Singularity.warn_of(factors[1].eq(0).all?(axis: -1), "the D") unless a.empty?
      factors
    end

    def qr(a, mode: "reduce")
      a = Operands.matrix(a)
      case Operands.choice(mode, "mode", %w[reduce economic r raw])
      when "reduce" then Routines.run(:qr_full, a).reverse
      when "economic" then Routines.run(:qr_thin, a).reverse
      when "r" then Routines.run(:qr_r, a).first
      else Routines.run(:qr_packed, a)
      end
    end

    def rq(a, mode: "full")
      routines = { "full" => :qr_full, "economic" => :qr_thin, "r" => :qr_r }
      Mirrored.rq(routines[Operands.choice(mode, "mode", routines.keys)], Operands.matrix(a))
    end

    # Factorisations that are others with the rows taken from the last.
    module Mirrored
      module_function

      def ldl(a)
        outer, middle, order = Routines.run(:ldl, Matrices.reversed(a))
        [Matrices.reversed(outer).dup, Matrices.reversed(middle).dup, a.shape.last - 1 - order.reverse(-1)]
      end

      def rq(qr_routine, a)
        r, q = Routines.run(qr_routine, Matrices.transpose(a).reverse(-1))
        r = Matrices.reversed(Matrices.transpose(r)).dup
        q ? [r, Matrices.transpose(q).reverse(-2).dup] : r
      end
    end
    private_constant :Mirrored

    # A singular matrix has factors, but they solve nothing.
    module Singularity
      def self.warn_of(is_zero, factor)
        return unless is_zero.any?

        step = is_zero.where[0] % is_zero.shape.last
        warn "the factorization has been completed, but #{factor}[#{step}, #{step}] is exactly zero, so the matrix " \
             "is singular."
      end
    end
    private_constant :Singularity
  end
end
