# frozen_string_literal: true

module Rumo
  # Evenly spaced numbers, grids of coordinates, and reading between the points of one.
  class NArray
    class << self
      def arange(start, stop = nil, step = 1)
        return arange(0, start, step) if stop.nil?

        check_steps(start, stop, step)
        count = count_steps(start, stop, step)
        type = self == NArray ? array_type([start, stop, step]) : self
        count.zero? ? type.zeros(0) : short_of(stop, step, type.new(count).seq(start, step))
      end

      def meshgrid(*vectors, indexing: :xy, sparse: false)
        axes = grid_axes(vectors.size, indexing)
        lines = vectors.map { |vector| Axes.flat(cast(vector)) }
        shape = lines.values_at(*axes).map(&:size)
        lines.zip(axes).map do |line, axis|
          placed = line.reshape(*shape.each_index.map { |other| other == axis ? line.size : 1 })
          sparse ? placed : placed.broadcast_to(shape).dup
        end
      end

      def interp(x, knots, heights, left: nil, right: nil)
        own = Precision.cast(x) if x.is_a?(NArray) || x.is_a?(Integer) || (x.is_a?(Array) && x.flatten.all?(Integer))
        (own && Precision.long?(own.class) ? own : DFloat.cast(x)).interp(knots, heights, left:, right:)
      end

      private

      def check_steps(start, stop, step)
        numbers = [start, stop, step]
        raise TypeError, "#{numbers} are not all real numbers" unless numbers.grep(Numeric).count(&:real?) == 3
        raise ArgumentError, "cannot count from #{start} to #{stop} by #{step}" if step == 0 || !numbers.all?(&:finite?)
      end

      def count_steps(start, stop, step)
        count = (as_written(stop) - as_written(start)).quo(as_written(step)).ceil
        count -= 1 if count > 1 && reached?(stop, step, rounded_term(start, step, count - 1))
        [count, 0].max
      end

      # 0.1 as a tenth, so that three of them make 0.3.
      def as_written(number) = number.is_a?(Float) && number != number.floor ? number.rationalize : number.to_r

      # An element as `seq` computes it, unless that overflows on the way or is exact.
      def rounded_term(start, step, index)
        term = start + (step * index)
        term.finite? && [start, step].any? { |number| number != number.floor } ? term : start
      end

      def reached?(stop, step, element) = step.positive? ? element >= stop : element <= stop

      # Floats that lie further apart than the step can round to `stop`. Those repeat the element before them.
      def short_of(stop, step, sequence)
        is_past = ->(at) { sequence[at].real.then { |element| element.finite? && reached?(stop, step, element) } }
        return sequence unless Precision.fractional?(sequence.class) && is_past.call(-1)

        first = (0...sequence.size).bsearch(&is_past)
        sequence[first..] = sequence[first - 1] if first.positive?
        sequence
      end

      # The axis along which each vector runs. The first two change places for x and y, as on a chart.
      def grid_axes(count, indexing)
        case indexing.to_s
        when "ij" then (0...count).to_a
        when "xy" then count < 2 ? (0...count).to_a : [1, 0, *2...count]
        else raise ArgumentError, "indexing: must be :xy or :ij, not #{indexing.inspect}"
        end
      end
    end
  end
end
