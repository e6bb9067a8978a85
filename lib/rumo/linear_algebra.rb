# frozen_string_literal: true

module Rumo
  # The functions of `Linalg`. Each checks its arguments, and composes the routines of the extension.
  module LinearAlgebra
  end
end

require_relative "linear_algebra/banded"
require_relative "linear_algebra/eigenvalues"
require_relative "linear_algebra/factors"
require_relative "linear_algebra/functions"
require_relative "linear_algebra/matrices"
require_relative "linear_algebra/norms"
require_relative "linear_algebra/operands"
require_relative "linear_algebra/products"
require_relative "linear_algebra/routines"
require_relative "linear_algebra/singular_values"
require_relative "linear_algebra/systems"
