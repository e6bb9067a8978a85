# frozen_string_literal: true

require_relative "front_door"

RumoFrontDoor.open(:Cumo, %w[cumo cumo/cuda cumo/linalg cumo/narray cumo/narray/extra])
require_relative "cumo/compatible_mode"
require_relative "cumo/cuda"
require_relative "cumo/free"
require_relative "cumo/gemm"
