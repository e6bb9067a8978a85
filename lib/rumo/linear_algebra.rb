# frozen_string_literal: true

module Rumo
  # The functions of `Linalg`. Each checks its arguments, and composes the routines of the extension.
  module LinearAlgebra
  end
end

require_relative "linear_algebra/banded"
require_relative "linear_algebra/bidiagonalization"
require_relative "linear_algebra/conjugate_gradients"
require_relative "linear_algebra/eigenvalues"
require_relative "linear_algebra/factors"
require_relative "linear_algebra/functions"
require_relative "linear_algebra/iterative"
require_relative "linear_algebra/largest_triplets"
require_relative "linear_algebra/matrices"
require_relative "linear_algebra/norms"
require_relative "linear_algebra/operands"
require_relative "linear_algebra/operators"
require_relative "linear_algebra/orthonormal_basis"
require_relative "linear_algebra/products"
require_relative "linear_algebra/routines"
require_relative "linear_algebra/singular_values"
require_relative "linear_algebra/systems"
