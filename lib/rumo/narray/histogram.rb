# frozen_string_literal: true

require_relative "bin_grid"
require_relative "bins"

module Rumo
  # Counting elements in bins.
  class NArray
    def histogram(positional_bins = 10, bins: positional_bins, range: nil, weights: nil, density: false)
      weights &&= DFloat.cast(weights)
      raise ShapeError, "weights of shape #{weights.shape} do not match #{shape}" if weights && weights.shape != shape

      bins = Placement.beside(self) { Bins.new(self, bins, range) }
      totals = bins.totals(weights && Axes.flat(weights))
      [density ? bins.density(totals) : totals, bins.edges]
    end

    def histogram2d(other, positional_bins = 10, bins: positional_bins, range: nil, weights: nil, density: false)
      grid = Placement.beside(self) { BinGrid.new([self, Precision.cast(other)], bins, range) }
      totals = grid.totals(weights && DFloat.cast(weights))
      [density ? grid.density(totals) : totals, *grid.edges]
    end

    def digitize(edges, right: false)
      edges = Membership.comparable(edges, self.class)
      raise ShapeError, "the edges must be a vector, not shape #{edges.shape}" unless edges.ndim == 1

      side = right ? :left : :right
      return edges.searchsorted(self, side:) if rising?(edges)
      return edges.size - edges.reverse.searchsorted(self, side:) if rising?(edges.reverse)

      raise ArgumentError, "the edges must be in rising or falling order"
    end

    private

    def rising?(vector) = vector.size < 2 || vector[1..].ge(vector[0...-1]).all?
  end
end
