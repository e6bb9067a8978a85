# frozen_string_literal: true

require_relative "excerpt"
require_relative "html_table"
require_relative "text_block"

module Rumo
  # Arrays for people to read.
  class NArray
    def to_s(precision: Excerpt::PRECISION, edge: nil)
      return inspect if is_a?(Struct) || !readable?
      return ndim == 1 ? "[]" : "[] of shape #{shape}" if empty?

      TextBlock.new(Excerpt.new(self, edge || Excerpt.usual_edge(self), precision)).to_s
    end

    def to_html(precision: Excerpt::PRECISION, edge: nil)
      is_table = ndim.between?(1, 2) && !empty? && !is_a?(Struct) && readable?
      return "<pre>#{to_s(precision:, edge:).encode(xml: :text)}</pre>" unless is_table

      HTMLTable.new(Excerpt.new(self, edge || HTMLTable::EDGE, precision), "#{self.class} #{shape}").to_s
    end

    def describe
      raise TypeError, "#{self.class} need not hold numbers: cast it first" if is_a?(RObject) || is_a?(Struct)

      nan_count = empty? ? 0 : view.isnan.count_true
      figures = nan_count < size ? figures_of_numbers(size - nan_count) : {}
      { shape:, type: self.class, min: nil, max: nil, mean: nil, stddev: nil, **figures, nan_count: }
    end

    private

    def figures_of_numbers(count)
      numbers = Precision.working(is_a?(Bit) ? UInt8 : self.class).cast(view)
      extremes = respond_to?(:minmax) ? %i[min max].zip(numbers.minmax).to_h : {}
      { **extremes, mean: numbers.mean(nan: true), stddev: (numbers.stddev(nan: true) if count > 1) }
    end
  end
end
