# frozen_string_literal: true

require_relative "narray/axes"
require_relative "narray/calculus"
require_relative "narray/comparing"
require_relative "narray/conversion"
require_relative "narray/coordinates"
require_relative "narray/editing"
require_relative "narray/grids"
require_relative "narray/histogram"
require_relative "narray/joining"
require_relative "narray/moving"
require_relative "narray/ordering"
require_relative "narray/padding"
require_relative "narray/parsing"
require_relative "narray/polynomials"
require_relative "narray/precision"
require_relative "narray/products"
require_relative "narray/rearranging"
require_relative "narray/set_operations"
require_relative "narray/sets"
require_relative "narray/sharing"
require_relative "narray/showing"
require_relative "narray/splitting"
require_relative "narray/statistics"
require_relative "narray/triangles"

module Rumo
  # The base of every array class. The extension defines whatever loops over elements; the files under
  # narray/ add the methods that only compose those.
  class NArray
    # Gems test this to tell numo-narray-alt's API, which Rumo speaks, from the older numo-narray's.
    ALTERNATIVE = true

    def self.alternative? = ALTERNATIVE
  end
end
