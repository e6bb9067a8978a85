# frozen_string_literal: true

module Rumo
  VERSION = "0.1.0"
end
