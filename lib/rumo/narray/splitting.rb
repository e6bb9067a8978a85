# frozen_string_literal: true

module Rumo
  # Cutting an array into views along an axis.
  class NArray
    def split(indices_or_sections, axis: 0)
      axis = check_axis(axis)
      length = shape[axis]
      [0, *split_points(indices_or_sections, length), length].each_cons(2).map do |from, to|
        from < to && !empty? ? Axes.take(self, axis, from...to) : Axes.resized(self, axis, [to - from, 0].max)
      end
    end

    def vsplit(indices_or_sections) = split(indices_or_sections, axis: 0)

    def hsplit(indices_or_sections) = split(indices_or_sections, axis: 1)

    def dsplit(indices_or_sections) = split(indices_or_sections, axis: 2)

    def each_over_axis(axis = 0)
      return to_enum(:each_over_axis, axis) unless block_given?

      if ndim.zero? && axis.eql?(0)
        yield self[0]
      else
        axis = check_axis(axis)
        subscripts = Axes.subscripts(self, axis, 0)
        shape[axis].times do |position|
          subscripts[axis] = position
          yield self[*subscripts]
        end
      end
      self
    end

    private

    def split_points(request, length)
      case request
      when Integer then even_split_points(request, length)
      when NArray then split_points(Axes.flat(request).to_a, length)
      when Array then request.map { |point| (point.negative? ? point + length : point).to_int.clamp(0, length) }
      else raise TypeError, "split needs a number of sections or a list of positions, not #{request.class}"
      end
    end

    # When the length does not divide evenly, the first sections are one longer.
    def even_split_points(sections, length)
      raise ArgumentError, "cannot split into #{sections} sections" if sections.negative?

      each_gets, left_over = length.divmod(sections)
      Array.new(sections - 1) { |cut| ((cut + 1) * each_gets) + [cut + 1, left_over].min }
    end
  end
end
