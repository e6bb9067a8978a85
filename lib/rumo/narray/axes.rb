# frozen_string_literal: true

module Rumo
  # What the composed methods share for working along an axis.
  class NArray
    # Builds subscripts and shapes that single out one axis. Axes are already resolved.
    module Axes
      module_function

      # The axis counted from the front, or the error that the reductions give for it.
      def resolve(array, axis)
        raise TypeError, "axis must be an Integer, not #{axis.inspect}" unless axis.is_a?(Integer)
        return axis % array.ndim if axis >= -array.ndim && axis < array.ndim

        raise DimensionError, "axis #{axis} is out of range for shape #{array.shape}"
      end

      # The axes that `axis:` names for a reduction, in the order given: one, a list or a range, or else all.
      def resolve_all(array, given)
        all = (0...array.ndim).to_a
        return all unless given

        named = (given.is_a?(Array) ? given : [given]).flat_map do |axis|
          axis.is_a?(Range) ? Int32.cast(all)[axis].to_a : resolve(array, axis)
        end
        named.empty? ? all : named.uniq
      end

      def reduced_shape(array, axes, keepdims)
        lengths = array.shape
        axes.each { |axis| lengths[axis] = keepdims ? 1 : nil }
        lengths.compact
      end

      # The elements with `axes` joined into one, which is the last, for reading.
      def lanes(array, axes)
        return flat(array).view if axes.size == array.ndim

        moved = array.moveaxis(axes, (-axes.size..-1).to_a)
        axes.one? ? moved : moved.reshape(*reduced_shape(array, axes, false), array.shape.values_at(*axes).inject(:*))
      end

      # A list of operands, which may also be given as the slices of an array along its first axis.
      def rows(given)
        return given if given.is_a?(Array)
        raise TypeError, "expected a list of arrays, not #{given.class}" unless given.is_a?(NArray) && given.ndim > 0

        Array.new(given.shape.first) { |row| given[row, false] }
      end

      # The subscripts that apply `subscript` to one axis and take the others whole.
      def subscripts(array, axis, subscript)
        all = Array.new(array.ndim, true)
        all[axis] = subscript
        all
      end

      def take(array, axis, subscript) = array[*subscripts(array, axis, subscript)]

      def put(array, axis, subscript, values)
        array[*subscripts(array, axis, subscript)] = values unless array.empty?
      end

      # Copies the positions `range` of `source` to those of `target` that begin at `start`.
      def copy(target, axis, start, source, range)
        count = range.size
        put(target, axis, start...(start + count), take(source, axis, range)) if count.positive? && !source.empty?
      end

      # An array like `array`, not yet filled, but with `length` positions along `axis`.
      def resized(array, axis, length)
        shape = array.shape
        shape[axis] = length
        blank(array, shape).allocate
      end

      # An unallocated array of the same class and on the same device.
      def blank(array, shape) = Placement.beside(array) { array.class.new(*shape) }

      # The shape that broadcasting to `ndim` axes would give.
      def padded_shape(array, ndim)
        shape = array.shape
        shape.size < ndim ? Array.new(ndim - shape.size, 1) + shape : shape
      end

      # The elements along one axis, for reading. Where a flat view would need a list of every position,
      # a copy is cheaper.
      def flat(array)
        return array if array.ndim == 1
        return array.class.zeros(0) if array.empty?

        array.ndim > 1 && array.contiguous? ? array.flatten : array.reshape(array.size)
      end

      # A view with an axis of length 1 before each axis: [2, 3] becomes [1, 2, 1, 3].
      def gaps_before(array) = array.ndim.times.inject(array.view) { |view, axis| view.expand_dims(2 * axis) }

      # A view with an axis of length 1 after each axis: [2, 3] becomes [2, 1, 3, 1].
      def gaps_after(array) = array.ndim.times.inject(array.view) { |view, axis| view.expand_dims((2 * axis) + 1) }
    end
    private_constant :Axes

    private

    # The axis counted from the front. Code written for Numo calls this by name.
    def check_axis(axis)
      raise ArgumentError, "axis must be an Integer, not #{axis.inspect}" unless axis.is_a?(Integer)
      raise ArgumentError, "axis #{axis} is out of range for shape #{shape}" unless axis >= -ndim && axis < ndim

      axis % ndim
    end
  end
end
