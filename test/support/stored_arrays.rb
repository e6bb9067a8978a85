# frozen_string_literal: true

# The arrays that the files in test/fixtures hold, one of each type, by the type's name.
module StoredArrays
  SIGNED = [[0, 1, -2], [100, -128, 127]].freeze
  UNSIGNED = [[0, 1, 2], [100, 128, 255]].freeze
  FLOATS = [[0.0, -1.5, 0.25], [96.0, Float::INFINITY, -0.0]].freeze
  ROWS = {
    %w[Bit] => [[1, 0, 1], [1, 0, 0], [0, 1, 1]],
    %w[Int8 Int16 Int32 Int64] => SIGNED,
    %w[UInt8 UInt16 UInt32 UInt64] => UNSIGNED,
    %w[HFloat BFloat SFloat DFloat] => FLOATS,
    %w[SComplex DComplex] => [[Complex(1.0, -2.0), Complex(0.5, 3.0)]],
    %w[RObject] => [[2**70, Rational(1, 3), 0.5]]
  }.freeze

  def self.all = ROWS.flat_map { |names, rows| names.map { |name| [name, Rumo.const_get(name).cast(rows)] } }.to_h

  def self.shared_with_numpy = all.except("BFloat", "RObject")
end
