# frozen_string_literal: true

module Rumo
  # Copies with positions added or removed along an axis.
  class NArray
    # Inserts values into a copy of `source`. A position names a gap: 0 is before the first element. A
    # negative one counts from the end of the result, so -1 is after the last element.
    class Insertion
      def initialize(source, axis)
        @source = source
        @axis = axis
        @length = source.shape[axis]
      end

      def call(positions, values)
        gaps = Int64.cast(positions)
        raise ShapeError, "positions must be a flat list, not of shape #{gaps.shape}" if gaps.ndim > 1
        raise ShapeError, "values of shape #{values.shape} do not fit #{@source.shape}" if values.ndim > @source.ndim
        return @source.dup if gaps.empty?
        return scatter(gaps, values) if gaps.size > 1

        splice(gaps[0], gaps.ndim.zero? ? as_layer(values) : values)
      end

      private

      # Beside a lone Integer position, values that have too few axes are one layer across the axis.
      def as_layer(values)
        from_end = @axis - @source.ndim
        values.ndim < @source.ndim && values.ndim >= -from_end - 1 ? values.expand_dims(from_end) : values
      end

      def splice(gap, values)
        count = Axes.padded_shape(values, @source.ndim)[@axis]
        check_gap(gap, count)
        gap = [gap + @length + count, @length].min if gap.negative?
        result = Axes.resized(@source, @axis, @length + count)
        Axes.put(result, @axis, gap...(gap + count), values) if count.positive?
        Axes.copy(result, @axis, 0, @source, 0...gap)
        Axes.copy(result, @axis, gap + count, @source, gap...@length)
        result
      end

      def scatter(gaps, values)
        places = places_of(gaps)
        result = Axes.resized(@source, @axis, @length + places.size)
        Axes.put(result, @axis, places, values)
        old = Bit.ones(@length + places.size)
        old[places] = 0
        Axes.put(result, @axis, old.where, @source) unless @source.empty?
        result
      end

      # Where each value lands: its gap, moved on by the values that are inserted before it.
      def places_of(gaps)
        gaps.minmax.each { |gap| check_gap(gap, gaps.size) }
        places = Int64.minimum(gaps.view + (Int64.cast(gaps.lt(0)) * (@length + gaps.size)), @length)
        order = places.sort_index
        places[order] += Int64.new(places.size).seq
        places
      end

      def check_gap(gap, count)
        return if gap.between?(-@length - count, @length)

        raise IndexError, "cannot insert at #{gap} in an axis of length #{@length}"
      end
    end
    private_constant :Insertion

    def insert(positions, values, axis: nil)
      values = self.class.__send__(:cast_to_fit, values) unless values.is_a?(NArray)
      return Insertion.new(self, check_axis(axis)).call(positions, values) if axis

      Insertion.new(Axes.flat(self), 0).call(positions, Axes.flat(values))
    end

    def delete(positions, axis = nil)
      return Axes.flat(self).delete(positions, 0) unless axis

      axis = check_axis(axis)
      return delete_one(positions, axis) if positions.is_a?(Integer)

      kept = Bit.ones(shape[axis])
      kept[positions] = 0
      rest = kept.where
      rest.empty? || empty? ? Axes.resized(self, axis, rest.size) : Axes.take(self, axis, rest).dup
    end

    private

    # Two block copies, where a list of positions would need a mask and a gather.
    def delete_one(position, axis)
      length = shape[axis]
      unless position >= -length && position < length
        raise IndexError, "cannot delete position #{position} of an axis of length #{length}"
      end

      position %= length
      result = Axes.resized(self, axis, length - 1)
      Axes.copy(result, axis, 0, self, 0...position)
      Axes.copy(result, axis, position, self, (position + 1)...length)
      result
    end
  end
end
