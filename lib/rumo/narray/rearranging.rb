# frozen_string_literal: true

module Rumo
  # Flipping, turning and repeating.
  class NArray
    def flipud = reverse(0)

    def fliplr = reverse(1)

    def rot90(turns = 1, axes = [0, 1])
      raise TypeError, "turns must be an Integer, not #{turns.class}" unless turns.is_a?(Integer)

      case turns % 4
      when 0 then view
      when 1 then swapaxes(*axes).reverse(axes.first)
      when 2 then reverse(*axes)
      else swapaxes(*axes).reverse(axes.last)
      end
    end

    # One broadcast store writes every copy, into a shape with an axis of copies before each of ours.
    def tile(*counts)
      counts.each { |count| check_copies(count) }
      lengths = Axes.padded_shape(self, counts.size)
      return dup if lengths.empty?

      pairs = (Array.new(lengths.size - counts.size, 1) + counts).zip(lengths)
      tiled_shape = pairs.map { |count, length| count * length }
      return self.class.zeros(*tiled_shape) if empty?

      Axes.blank(self, pairs.flatten).store(Axes.gaps_before(self)).reshape!(*tiled_shape)
    end

    def repeat(counts, axis: nil)
      return Axes.flat(self).repeat(counts, axis: 0) unless axis

      axis = check_axis(axis)
      counts.is_a?(Numeric) ? repeat_evenly(counts, axis) : repeat_unevenly(NArray.cast(counts), axis)
    end

    private

    def check_copies(count)
      return if count.is_a?(Integer) && count.positive?

      raise ArgumentError, "the number of copies must be a positive Integer, not #{count.inspect}"
    end

    def repeat_evenly(count, axis)
      check_copies(count)
      return Axes.resized(self, axis, shape[axis] * count) if empty?

      copies = Axes.blank(self, shape.insert(axis + 1, count)).store(expand_dims(axis + 1))
      copies.reshape!(*shape.tap { |lengths| lengths[axis] *= count })
    end

    def repeat_unevenly(counts, axis)
      raise ArgumentError, "expected #{shape[axis]} counts, not shape #{counts.shape}" if counts.shape != [shape[axis]]
      return dup if counts.empty?

      run_ends = checked_counts(counts).cumsum
      total = run_ends[-1]
      return Axes.resized(self, axis, total) if total.zero? || empty?

      # Each place in the result copies the position whose number is how many runs have ended by then.
      Axes.take(self, axis, run_ends.bincount[0...total].cumsum).dup
    end

    def checked_counts(counts)
      wide = Int64.cast(counts).view unless Precision.fractional?(counts.class)
      raise ArgumentError, "counts must be integers, and not negative" if wide.nil? || wide.min.negative?

      wide
    end
  end
end
