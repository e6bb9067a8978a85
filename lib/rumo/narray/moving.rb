# frozen_string_literal: true

module Rumo
  # Moving axes, and moving elements along them.
  class NArray
    def moveaxis(source, destination)
      moved, places = [source, destination].map { |axes| distinct_axes(axes) }
      raise ArgumentError, "cannot move #{moved.size} axes to #{places.size} places" unless moved.size == places.size

      order = (0...ndim).to_a - moved
      places.zip(moved).sort.each { |place, axis| order.insert(place, axis) }
      ndim < 2 ? view : transpose(*order)
    end

    def roll(shift, positional_axis = nil, axis: positional_axis)
      return roll_as_row(shift) if axis.nil?

      moves = paired(Array(shift), Array(axis).map { |one| Axes.resolve(self, one) })
      return dup if empty? || moves.empty?

      moves.inject(self) { |rolled, (steps, along)| roll_along(rolled, steps, along) }
    end

    def shuffle!(axis: 0, random: nil) = store(view.shuffle(axis:, random:))

    private

    def distinct_axes(given)
      axes = Array(given).map { |axis| Axes.resolve(self, axis) }
      axes.uniq == axes ? axes : raise(ArgumentError, "an axis is repeated in #{given}")
    end

    def roll_as_row(shift)
      row = Axes.flat(self).roll(shift, 0)
      ndim.zero? ? row.squeeze : row.reshape!(*shape)
    end

    # A single shift serves every axis, and a single axis takes every shift.
    def paired(shifts, axes)
      raise TypeError, "shifts must be Integers, not #{shifts}" unless shifts.all?(Integer)
      return shifts.product(axes) if shifts.size == 1 || axes.size == 1
      return shifts.zip(axes) if shifts.size == axes.size

      raise ArgumentError, "#{shifts.size} shifts do not pair up with #{axes.size} axes"
    end

    def roll_along(array, steps, axis)
      cut = -steps % shape[axis]
      return array.dup if cut.zero?

      Axes.take(array, axis, cut..).concatenate(Axes.take(array, axis, 0...cut), axis:)
    end
  end
end
