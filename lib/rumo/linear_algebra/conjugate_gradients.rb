# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # The preconditioned conjugate gradient method of Hestenes and Stiefel.
    #
    # The residual that its recurrence carries drifts from the true one, and goes on falling where that cannot. So
    # the true one has the last word: while it is too large, another descent starts from it.
    class ConjugateGradients
      # However large `maxiter` is, a descent must halve its residual in this many steps, or in ten for each unknown.
      PATIENCE = 10_000

      def initialize(operator, preconditioner, rtol:, atol:, maxiter:)
        @operator = operator
        @preconditioner = preconditioner
        @rtol = rtol
        @atol = atol
        @maxiter = maxiter
      end

      def solve_columns(sides, guesses)
        solutions = sides.new_zeros
        return solutions if sides.empty?

        sides.shape.last.times do |column|
          solutions[true, column] = solve(sides[true, column], guesses && guesses[true, column])
        end
        solutions
      end

      def solve(b, guess)
        return b.new_zeros if b.empty? || b.eq(0).all?

        exponent = Scaling.exponent(b)
        @b = Scaling.times(b, -exponent)
        @b_norm = @b.norm
        @goal = [@rtol * @b_norm, Math.ldexp(@atol, -exponent)].max
        @steps = 0
        shift = exponent - @operator.exponent
        Scaling.times(refine(guess ? Scaling.times(guess, -shift).dup : b.new_zeros), shift)
      end

      private

      def refine(x)
        previous = Float::INFINITY
        loop do
          residual = @b - @operator.apply(x)
          @residual_norm = residual.norm
          return x if @residual_norm <= @goal

          give_up("did not converge") if out_of_steps?
          give_up("can come no nearer") unless @residual_norm < previous
          previous = @residual_norm
          x += descend(residual / previous, previous) * previous
        end
      end

      # Solves for a residual of length one, whose squares cannot overflow. It stands for one of length `unit`.
      def descend(residual, unit)
        correction = residual.new_zeros
        goal = [@goal / unit, Float::EPSILON].max
        @direction = nil
        @halved = [1.0, @steps]
        until out_of_steps?
          length = step(correction, residual)
          @residual_norm = length * unit
          break if length <= goal

          check_progress(length)
        end
        correction
      end

      # Updates both arguments, and gives the length of the new residual.
      def step(correction, residual)
        turn(residual)
        image = @operator.apply(@direction)
        distance = @alignment / positive(inner(@direction, image), "a")
        correction.store(correction + (@direction * distance))
        residual.store(residual - (image * distance))
        @steps += 1
        Math.sqrt(inner(residual, residual))
      end

      # Finds the direction that is conjugate to all before it.
      def turn(residual)
        steepest = @preconditioner ? preconditioned(residual) : residual
        previous = @alignment
        @alignment = positive(inner(residual, steepest), "the preconditioner")
        @direction = @direction ? @direction.store(steepest + (@direction * (@alignment / previous))) : steepest.dup
      end

      # The length of this vector has no effect on the iterates, so the preconditioner may be of any scale.
      def preconditioned(residual)
        vector = @preconditioner.apply(residual)
        length = vector.norm
        length.zero? ? vector : vector / length
      end

      def inner(left, right) = left.conj.dot(right).real

      def positive(form, name)
        give_up("diverged") unless form.finite?
        form.positive? ? form : give_up("found that #{name} is not positive definite")
      end

      def out_of_steps? = @steps >= (@maxiter || (10 * @b.size))

      def check_progress(length)
        mark, step = @halved
        if length <= mark / 2
          @halved = [length, @steps]
        elsif @steps - step > [PATIENCE, 10 * @b.size].max
          give_up("can come no nearer")
        end
      end

      def give_up(reason)
        reached, asked = [@residual_norm, @goal].map { |length| format("%.3g", length / @b_norm) }
        raise NArray::LinalgError, "cg #{reason}: after #{@steps} steps the residual is #{reached} times the norm " \
                                   "of b, and #{asked} was asked for"
      end
    end
    private_constant :ConjugateGradients
  end
end
