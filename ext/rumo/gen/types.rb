# frozen_string_literal: true

module RumoGenerator
  # An element type. `name` is both its Ruby class and its `DType` variant in Rust, and `element` is the
  # RBS type of what one element becomes in Ruby.
  class Type
    attr_reader :name, :kind, :element, :aliases, :doc

    def initialize(name, kind, element, doc, aliases: [])
      @name = name
      @kind = kind
      @element = element
      @doc = doc
      @aliases = aliases
    end

    # How a row's `on:` names this type.
    def key = name.downcase.to_sym
  end

  TYPES = [
    Type.new("Bit", :bit, "Integer", "0 or 1: what comparisons give and masks are made of"),
    Type.new("Int8", :signed, "Integer", "8-bit signed integer"),
    Type.new("Int16", :signed, "Integer", "16-bit signed integer"),
    Type.new("Int32", :signed, "Integer", "32-bit signed integer"),
    Type.new("Int64", :signed, "Integer", "64-bit signed integer"),
    Type.new("UInt8", :unsigned, "Integer", "8-bit unsigned integer"),
    Type.new("UInt16", :unsigned, "Integer", "16-bit unsigned integer"),
    Type.new("UInt32", :unsigned, "Integer", "32-bit unsigned integer"),
    Type.new("UInt64", :unsigned, "Integer", "64-bit unsigned integer"),
    Type.new("HFloat", :float, "Float", "IEEE 754 half-precision float", aliases: %w[Float16]),
    Type.new("BFloat", :float, "Float", "16-bit float with the range of SFloat", aliases: %w[BFloat16]),
    Type.new("SFloat", :float, "Float", "Single-precision float", aliases: %w[Float32]),
    Type.new("DFloat", :float, "Float", "Double-precision float", aliases: %w[Float64]),
    Type.new("SComplex", :complex, "Complex", "Two single-precision floats", aliases: %w[Complex32]),
    Type.new("DComplex", :complex, "Complex", "Two double-precision floats", aliases: %w[Complex64]),
    Type.new("RObject", :object, "untyped", "Any Ruby object")
  ].freeze

  # The groups of types that a row's `on:` may name, each by the kinds it holds.
  FAMILIES = {
    all: %i[bit signed unsigned float complex object],
    numbers: %i[signed unsigned float complex object],
    reals: %i[signed unsigned float],
    integers: %i[signed unsigned],
    signed: %i[signed],
    unsigned: %i[unsigned],
    floats: %i[float],
    complexes: %i[complex]
  }.transform_values { |kinds| TYPES.select { |type| kinds.include?(type.kind) } }.freeze

  # The owners of methods that are not element types, by their name in `on:`.
  OTHER_OWNERS = { rumo: "Rumo", narray: "NArray", nmath: "NMath", struct: "Struct", fft: "FFT",
                   linalg: "Linalg", generator: "RandomGenerator", sparse: "Sparse" }.freeze

  # The owners that are modules, and so have singleton methods only.
  MODULES = %w[Rumo NMath FFT Linalg].freeze

  # The owners that are classes, but not of arrays.
  PLAIN_CLASSES = %w[RandomGenerator Sparse].freeze

  # Every word that `on:` accepts, with the names of the classes or modules it stands for.
  OWNERS = {
    **OTHER_OWNERS.transform_values { |name| [name] },
    **TYPES.to_h { |type| [type.key, [type.name]] },
    **FAMILIES.transform_values { |types| types.map(&:name) }
  }.freeze
end
