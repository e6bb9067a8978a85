# frozen_string_literal: true

module Rumo
  # Evenly spaced numbers, grids of coordinates, and reading between the points of one.
  class NArray
    class << self
      def arange(start, stop = nil, step = 1)
        return arange(0, start, step) if stop.nil?

        count = count_steps(start, stop, step)
        type = self == NArray ? array_type([start, stop, step]) : self
        count.zero? ? type.zeros(0) : type.new(count).seq(start, step)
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

      def interp(x, knots, heights, left: nil, right: nil) = DFloat.cast(x).interp(knots, heights, left:, right:)

      private

      def count_steps(start, stop, step)
        numbers = [start, stop, step]
        raise TypeError, "#{numbers} are not all real numbers" unless numbers.grep(Numeric).count(&:real?) == 3
        raise ArgumentError, "cannot count from #{start} to #{stop} by #{step}" if step == 0 || !numbers.all?(&:finite?)

        [(stop - start).quo(step).ceil, 0].max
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
