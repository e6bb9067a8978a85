# frozen_string_literal: true

# The parts that are loaded when they are first named.
module Rumo
  # The functions of `Linalg`, under a name that Rumo itself can rely on behind every door.
  autoload :LinearAlgebra, File.join(__dir__, "linear_algebra")
  private_constant :LinearAlgebra

  autoload :Linalg, File.join(__dir__, "linalg")

  # Before Ruby 3.4 only the main Ractor can load a file, so it does that before it starts another.
  module LoadedBeforeRactors
    def new(...)
      %i[LinearAlgebra Linalg].each { |name| Rumo.autoload?(name)&.then { |file| require file } }
      super
    end
  end
  private_constant :LoadedBeforeRactors

  Ractor.singleton_class.prepend(LoadedBeforeRactors) if RUBY_VERSION < "3.4"
end
