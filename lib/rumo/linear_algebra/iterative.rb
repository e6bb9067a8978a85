# frozen_string_literal: true

module Rumo
  # Methods that only multiply by their matrix, and so take a sparse one as it is.
  module LinearAlgebra
    module_function

    def cg(a, b, x0: nil, rtol: 1e-5, atol: 0, maxiter: nil, preconditioner: nil)
      b = Operands.array(b)
      x0 &&= Operands.array(x0)
      limits = { rtol: Iterative.tolerance(rtol, "rtol"), atol: Iterative.tolerance(atol, "atol"),
                 maxiter: maxiter && Iterative.count(maxiter, "maxiter") }
      Iterative.check_sides(b, x0)
      Iterative.on_the_cpu(b) { Iterative.solve(a, b, x0, preconditioner, limits) }
    end

    def truncated_svd(a, k, random: nil, rtol: nil, maxiter: 10_000)
      a = Iterative.matrix(a)
      random ||= RandomGenerator.new(0)
      raise TypeError, "random: must be a Rumo::RandomGenerator" unless random in RandomGenerator
      raise ArgumentError, "k is #{k}, but a has shape #{a.shape}" if Iterative.count(k, "k") > a.shape.min

      rtol ||= Operands.single?(a) ? SFloat::EPSILON : 1e-12
      limits = { rtol: Iterative.tolerance(rtol, "rtol"), maxiter: Iterative.count(maxiter, "maxiter") }
      Iterative.on_the_cpu(a) { Iterative.decompose(a, k, random, limits) }
    end

    # What lies between the arguments of these methods and their iterations, which work in double precision.
    module Iterative
      module_function

      def matrix(given, name = "a") = given.is_a?(Sparse) ? given : Operands.single_matrix(given, name)

      def tolerance(given, name)
        number = Float(given) if given in Integer | Float | Rational
        return number if number && number >= 0 && number.finite?

        raise ArgumentError, "#{name} must be a finite number that is not negative, not #{given.inspect}"
      end

      def count(given, name)
        return given if (given in Integer) && given >= 0

        raise ArgumentError, "#{name} must be an Integer that is not negative, not #{given.inspect}"
      end

      def check_sides(b, x0)
        unless b.ndim.between?(1, 2)
          raise NArray::ShapeError, "b must be a vector, or hold vectors as columns, not be of shape #{b.shape}"
        end
        raise NArray::ShapeError, "x0 has shape #{x0.shape}, and b #{b.shape}" if x0 && x0.shape != b.shape
      end

      # Each step reads a number back, which on a device would cost more than the step. The results go where the
      # operand is.
      def on_the_cpu(operand, &)
        results = Rumo.with_device(:cpu, &)
        device = operand.is_a?(Sparse) ? :cpu : operand.device
        results.is_a?(Array) ? results.map { |result| result.on(device) } : results.on(device)
      end

      def solve(a, b, x0, preconditioner, limits)
        a = function_or_matrix(a, "a", b)
        preconditioner &&= function_or_matrix(preconditioner, "preconditioner", b)
        type = Operands.float_type(*[a, b, x0].select { |operand| operand in NArray | Sparse })
        solver = ConjugateGradients.new(operator(a, "a", type), operator(preconditioner, "preconditioner", type),
                                        **limits)
        sides, guesses = { "b" => b, "x0" => x0 }.map { |name, array| array && finite_doubles(array, name, type) }
        type.cast(sides.ndim == 1 ? solver.solve(sides, guesses) : solver.solve_columns(sides, guesses))
      end

      def function_or_matrix(given, name, b)
        return given if given.respond_to?(:call)

        matrix = matrix(given, name)
        return matrix if matrix.shape == [b.shape.first] * 2

        raise NArray::ShapeError, "incompatible dimensions: #{name} has shape #{matrix.shape}, and b #{b.shape}"
      end

      def operator(given, name, type)
        return MatrixOperator.new(finite_doubles(given, name, type)) if given in NArray | Sparse

        given && FunctionOperator.new(given, name)
      end

      def decompose(a, k, random, limits)
        type = Operands.float_type(a)
        operator = operator(a, "a", type)
        values, u, vt = LargestTriplets.new(operator, k, random, **limits).find
        [Operands.real_type(a).cast(Scaling.times(values, operator.exponent)), type.cast(u), type.cast(vt)]
      end

      # The array in double precision, and complex if `type` is.
      def finite_doubles(array, name, type)
        is_complex = [SComplex, DComplex].include?(type)
        raise ArgumentError, "#{name} is complex, but a and b are real" if Operands.complex?(array) && !is_complex

        doubles = (array.is_a?(Sparse) ? array : array.on(:cpu)).cast_to(is_complex ? DComplex : DFloat)
        return doubles if doubles.shape.include?(0) || (doubles.isnan | doubles.isinf).sum.zero?

        raise NArray::LinalgError, "#{name} holds NaN or infinity"
      end
    end
    private_constant :Iterative
  end
end
