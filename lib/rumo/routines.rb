# frozen_string_literal: true

# The routines from NumPy that only compose other methods. Those that loop are in the extension.
require_relative "routines/comparing"
require_relative "routines/grids"
require_relative "routines/histogram"
require_relative "routines/moving"
require_relative "routines/padding"
require_relative "routines/sets"
