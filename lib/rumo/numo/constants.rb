# frozen_string_literal: true

# The constants by which gems tell which Numo they are running on, and what it has.
module Rumo
  class NArray
    # The release of numo-narray-alt whose Ruby and C interfaces Rumo has. Rumo's own is `Rumo::VERSION`.
    VERSION = "0.11.2"
  end

  # Functions that take any number or array.
  module NMath
    integers = [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64]

    # The module that computes these functions for each class of argument.
    DISPATCH = {
      **integers.to_h { |type| [type, DFloat::Math] },
      **[HFloat, BFloat, SFloat, DFloat, SComplex, DComplex].to_h { |type| [type, type::Math] },
      Integer => ::Math, Float => ::Math, Complex => DComplex::Math
    }.freeze
  end
end
