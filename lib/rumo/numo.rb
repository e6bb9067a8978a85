# frozen_string_literal: true

require_relative "front_door"

RumoFrontDoor.open(:Numo, %w[numo/narray numo/narray/alt numo/narray/extra numo/narray/narray])
require_relative "numo/constants"
Rumo::Extension.require_library("numo_abi")
