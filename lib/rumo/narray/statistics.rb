# frozen_string_literal: true

require_relative "covariance"
require_relative "percentile"

module Rumo
  # Differences, ranks and covariances.
  class NArray
    def diff(order = 1, axis: -1)
      axis = check_axis(axis)
      length = shape[axis]
      raise ShapeError, "#{length} elements have no difference of order #{order}" unless order.between?(0, length - 1)
      return dup if order.zero?

      order.times.inject(self) { |values, _| Axes.take(values, axis, 1..) - Axes.take(values, axis, 0...-1) }
    end

    # Numo takes the axis in either form, and the positional one wins.
    def argsort(positional_axis = :unset, axis: -1)
      raise NotImplementedError, "#{self.class} has no order to sort by" unless respond_to?(:sort_index)

      axis = positional_axis unless positional_axis == :unset
      return Axes.flat(view).sort_index unless axis

      lanes = swapaxes(axis, -1)
      return Int32.zeros(*shape) if empty?

      ranks = within_lanes(lanes.sort_index(axis: -1))
      axis % ndim == ndim - 1 ? ranks : ranks.swapaxes(axis, -1).dup
    end

    def percentile(percent, axis: nil)
      raise ArgumentError, "a percentile must be from 0 to 100, not #{percent}" unless percent.between?(0, 100)

      lanes = axis ? with_axis_last(axis) : Axes.flat(self).view
      Percentile.new(lanes.sort(axis: -1), percent).call
    end

    def cov(other = nil, ddof: 1, fweights: nil, aweights: nil)
      raise ArgumentError, "ddof must be 0 or 1, not #{ddof.inspect}" unless [0, 1].any? { |valid| valid == ddof }

      samples = other ? NArray.vstack([self, other]) : NArray.asarray(self)
      raise ShapeError, "cov needs one or two axes, not shape #{samples.shape}" if samples.ndim > 2

      Covariance.new(samples, fweights, aweights).call(ddof)
    end

    private

    # Turns flat positions into positions along the last axis.
    def within_lanes(positions)
      *others, length = positions.shape
      others.empty? ? positions : positions - positions.class.new(*others, 1).seq(0, length)
    end

    def with_axis_last(axis)
      raise TypeError, "axis must be an Integer, not #{axis.inspect}" unless axis.is_a?(Integer)
      raise DimensionError, "axis #{axis} is out of range for shape #{shape}" unless axis >= -ndim && axis < ndim

      order = (0...ndim).to_a
      order.push(order.delete_at(axis))
      ndim == 1 ? view : transpose(*order)
    end
  end
end
