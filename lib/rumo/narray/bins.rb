# frozen_string_literal: true

module Rumo
  class NArray
    # The bins of one histogram.
    class Bins
      attr_reader :edges

      # `bins` is either their edges, or how many to spread over `range` or else over the `values`.
      def initialize(values, bins, range)
        @values = Axes.flat(Precision.long?(values.class) ? values : DFloat.cast(values))
        @type = values.class
        bins.is_a?(Numeric) ? spread(bins, *limits(range)) : adopt(bins)
      end

      def totals(weights)
        return (weights ? DFloat : Int64).zeros(edges.size - 1) if @values.empty?

        @exact_edges ? exact_totals(weights) : @values.__send__(:bin_totals, float_bounds, weights)
      end

      # For each value, 0 if it lies below all bins, 1 for the first bin, and so on up to one past the last.
      def slots
        return integer_bounds.searchsorted(@values, side: :right) if @exact_edges

        float_bounds.searchsorted(@values, side: :right)
      end

      def density(totals) = DFloat.cast(totals) / widths / totals.sum

      def widths
        widths = @exact_edges ? DFloat.cast(@exact_edges.each_cons(2).map { |low, high| high - low }) : edges.diff
        if @is_even && !widths.min.positive?
          raise ArgumentError, "floats are too far apart near #{edges[0]} for #{widths.size} bins to have a density"
        end

        widths
      end

      private

      def exact_totals(weights)
        totals = slots.bincount(weights, minlength: edges.size + 1)[1...edges.size]
        weights ? totals.dup : Int64.cast(totals).dup
      end

      def limits(range)
        low, high = range.is_a?(Range) ? [range.begin, range.end] : range || limits_of_values
        return [low, high] if [low, high].all? { |limit| limit.is_a?(Numeric) && limit.finite? } && low <= high

        raise ArgumentError, "the range of a histogram must be finite and rising, not #{[low, high]}"
      end

      def limits_of_values = @values.empty? ? [0, 1] : @values.minmax

      def spread(count, low, high)
        unless count.is_a?(Integer) && count.positive?
          raise ArgumentError, "the number of bins must be a positive Integer, not #{count}"
        end

        is_exact = beyond_floats?([low, high])
        low, high = around(low, is_exact ? 0 : count) if low == high
        @is_even = true
        @edges = DFloat.linspace(low.to_f, high.to_f, count + 1)
        @written = [0, -1]
        @exact_edges = Array.new(count + 1) { |at| low.to_r + ((high.to_r - low.to_r) * at / count) } if is_exact
      end

      # A range of width one, or else wide enough for `count` bins to have distinct floats as their edges.
      def around(value, count)
        reach = [1r / 2, (value.abs * Float::EPSILON * count).to_r].max
        [value.to_r - reach, value.to_r + reach].map { |limit| limit.clamp(-Float::MAX.to_r, Float::MAX.to_r) }
      end

      def adopt(bins)
        @edges = DFloat.cast(bins).dup
        @written = true unless bins.is_a?(NArray)
        check_rising(edges)
        return unless beyond_floats?(edges[edges.isfinite].to_a)

        @exact_edges = check_rising(RObject.cast(bins).view).to_a
      end

      def check_rising(numbers)
        return numbers if numbers.ndim == 1 && numbers.size > 1 && numbers[1..].ge(numbers[0...-1]).all?

        raise ArgumentError, "the edges of bins must be two or more numbers in rising order"
      end

      # Whether integers have to be told apart where doubles cannot.
      def beyond_floats?(limits)
        Precision.long?(@type) && limits.any? { |limit| limit.abs >= Precision::EXACT_IN_DOUBLE }
      end

      # The least integer of each bin, and the least past the last, as far as the type has them.
      def integer_bounds
        *starts, last = @exact_edges.map { |edge| edge.clamp(@type::MIN - 1, @type::MAX + 1) }
        bounds = [*starts.map(&:ceil), last.floor + 1].select { |bound| bound <= @type::MAX }
        @type.cast(bounds.map { |bound| [bound, @type::MIN].max })
      end

      # The last bin includes its upper edge, so it ends at whatever sorts next.
      def float_bounds
        bounds = narrow_floats? && @written ? bounds_beside_narrow_floats : edges.dup
        bounds.scatter(-1, bounds[-1] == Float::INFINITY ? Float::NAN : bounds[-1].next_float)
      end

      def narrow_floats? = @type <= SFloat || Precision.half?(@type)

      # As in a comparison, an element is on an edge that was `@written` as a Ruby number if that rounds to it.
      def bounds_beside_narrow_floats
        rounded = DFloat.cast(@type.cast(edges))
        rounded = Rumo.where(rounded.isfinite, rounded, edges)
        reaching = DFloat.minimum(edges, rounded).scatter(-1, [edges[-1], rounded[-1]].max)
        edges.dup.tap { |bounds| bounds[@written] = reaching[@written] }
      end
    end
    private_constant :Bins
  end
end
