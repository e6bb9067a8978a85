# frozen_string_literal: true

module Rumo
  # Turns a matrix of floats into colours.
  module HeatMap
    # Nine evenly spaced colours of viridis, by Stéfan van der Walt and Nathaniel Smith (CC0). Its lightness rises
    # evenly, so it also reads in grey and with colour blindness.
    STOPS = Ractor.make_shareable([[68, 1, 84], [71, 45, 123], [59, 82, 139], [44, 114, 142], [33, 145, 140],
                                   [40, 174, 128], [94, 201, 98], [173, 220, 48], [253, 231, 37]])
    LEVELS = 256
    COLOUR_OF_NAN = [255, 255, 255].freeze

    module_function

    def pixels(matrix, range)
      values = DFloat.cast(matrix).view
      low, high = limits(values, range)
      # The halves keep the difference of the largest floats finite.
      shares = low == high ? ((values - low).sign / 2) + 0.5 : ((values / 2) - (low / 2)) / ((high / 2) - (low / 2))
      levels = Rumo.where(values.isnan, LEVELS, (shares.clip(0, 1) * (LEVELS - 1)).round)
      palette.gather(Int32.cast(levels))
    end

    def limits(values, range)
      low, high = ends_of(range)
      finite = Rumo.where(values.isfinite, values, Float::NAN)
      # An end that is found must not lie beyond the one that is given.
      found = [*finite.minmax.reject(&:nan?), *low, *high].minmax
      [low, high].zip(found).map { |chosen, extreme| (chosen || extreme).to_f }
    end

    def ends_of(range)
      ends = range.is_a?(Range) ? [range.begin, range.end] : range || [nil, nil]
      return ends.to_a if (ends in [_, _]) && ends.to_a.compact.all? { |given| finite_real?(given) }

      raise ArgumentError, "range: must be a range or a pair of finite numbers, not #{range.inspect}"
    end

    def finite_real?(given) = given.is_a?(Numeric) && given.real? && given.finite?

    def palette
      stops = DFloat.cast(STOPS)
      places = DFloat.linspace(0, STOPS.size - 1, LEVELS)
      channels = Array.new(3) { |channel| places.interp(DFloat.new(STOPS.size).seq, stops[true, channel]) }
      UInt8.cast(NArray.stack(channels, axis: 1).round).append([COLOUR_OF_NAN], axis: 0)
    end
  end
  private_constant :HeatMap
end
