# frozen_string_literal: true

# N-dimensional arrays with the API of Numo's NArray.
#
# `rumo/numo` and `rumo/cumo` make this module under their own name first, and point `Rumo` at it.
module Rumo
end

require_relative "rumo/version"
require_relative "rumo/extension"
require_relative "rumo/devices"
require_relative "rumo/narray"
require_relative "rumo/fft"
require_relative "rumo/files"
require_relative "rumo/random_generator"
require_relative "rumo/sparse"
require_relative "rumo/struct"
require_relative "rumo/advice"
require_relative "rumo/on_first_use"
