# frozen_string_literal: true

require_relative "../rumo"
require_relative "front_door"
require_relative "linear_algebra"

RumoFrontDoor.refuse_original_linalg

module Rumo
  # Linear algebra under the names of numo-linalg-alt's `Numo::Linalg`.
  module Linalg
    # The release of numo-linalg-alt whose interface this has. That gem's gemspec may have set it already.
    VERSION = "0.9.1" unless const_defined?(:VERSION, false)

    LapackError = NArray::LinalgError

    include LinearAlgebra
    LinearAlgebra.singleton_methods.each { |name| module_function name }
  end
end

RumoFrontDoor.stand_in_for_linalg
