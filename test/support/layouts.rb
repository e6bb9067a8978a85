# frozen_string_literal: true

# The ways in which the same elements can lie in memory. Each layout is a view of a larger array of zeros.
module Layouts
  NAMES = %i[contiguous offset transposed reversed stepped listed masked].freeze

  module_function

  def copy(original, layout) = blank(original.class, original.shape, layout).first.store(original)

  # A view of the given shape, and the array that it looks into.
  def blank(type, shape, layout)
    base = type.zeros(*base_shape(shape, layout))
    [view_of(base, shape, layout), base]
  end

  def base_shape(shape, layout)
    case layout
    when :contiguous, :reversed then shape
    when :transposed then shape.reverse
    else shape.map { |length| (2 * length) + 1 }
    end
  end

  def view_of(base, shape, layout)
    case layout
    when :contiguous then base
    when :transposed then base.transpose
    when :reversed then base.reverse
    else base[*shape.map { |length| subscript(length, layout) }]
    end
  end

  def subscript(length, layout)
    case layout
    when :offset then 1..length
    when :stepped then (1...(2 * length)).step(2)
    when :listed then (0...(2 * length)).to_a.sample(length, random: Random.new(length))
    when :masked then Rumo::Bit.cast(([0, 1] * length) << 0)
    end
  end
end
