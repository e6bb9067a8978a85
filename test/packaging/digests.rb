# frozen_string_literal: true

# Prints a digest of each result that must have the same bits on every platform. Compare two runs with `diff`.
require "digest"
require "rumo"

SHAPE = [301, 517].freeze
INTEGERS = %w[Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64].map { |name| Rumo.const_get(name) }.freeze
FLOATS = [Rumo::SFloat, Rumo::DFloat].freeze
HALVES = [Rumo::HFloat, Rumo::BFloat].freeze
COMPLEXES = [Rumo::SComplex, Rumo::DComplex].freeze
# Where processors differ unless the code prevents it: ties, signed zeros, subnormals, and casts out of range.
EDGES = [0.0, -0.0, 0.5, 1.5, -2.5, 5e-324, 1e-40, 3e9, -3e9, 1e19, 1e300, Float::INFINITY, Float::NAN].freeze

BINARY = %i[+ - * / % floor_div floor_mod eq gt le].freeze
UNARY = %i[-@ abs sign square floor ceil round rint trunc].freeze
ALONG_AXES = %i[sum prod cumsum min max argmin argmax cummax sort argsort median].freeze
MOMENTS = %i[mean var stddev rms kahan_sum].freeze

generator = Rumo::RandomGenerator.new(1)

# The sign and payload of a NaN are unspecified, and Ruby prints every NaN alike.
report = lambda do |label, result|
  puts "#{Digest::SHA256.hexdigest(Array(result).flatten.join(" "))[0, 16]} #{label}"
end

# Calls those of `names` that the type has.
report_calls = lambda do |array, names, *arguments, **keywords|
  names.select { |name| array.respond_to?(name) }.each do |name|
    report.call([array.class, array.shape.inspect, name, *keywords.values].join(" "),
                array.public_send(name, *arguments, **keywords))
  end
end

sample = lambda do |type, *shape|
  next generator.integers(*shape, low: 1, high: type::MAX, type:) if INTEGERS.include?(type)

  real, imaginary = Array.new(2) { generator.uniform(*shape, low: -2, high: 2) }
  type.cast(COMPLEXES.include?(type) ? real + (imaginary * 1i) : real)
end

[*INTEGERS, *FLOATS, *HALVES, *COMPLEXES].each do |type|
  a, b = Array.new(2) { sample.call(type, 41, 67) }
  report_calls.call(a, COMPLEXES.include?(type) ? %i[+ - * /] : BINARY, b)
  report_calls.call(a, COMPLEXES.include?(type) ? %i[-@ square] : UNARY)
  report.call("#{type} fused", ((a - b) * (a + b)) + a)

  large = sample.call(type, *SHAPE)
  reductions = COMPLEXES.include?(type) ? %i[sum mean] : (ALONG_AXES - %i[cumsum cummax sort argsort]) + MOMENTS
  [nil, 0, 1].each { |axis| report_calls.call(large, reductions, **{ axis: }.compact) }
  [0, 1].each { |axis| report_calls.call(a, ALONG_AXES, axis:) } unless COMPLEXES.include?(type)
  report.call("#{type} dot", a.dot(b.transpose)) if INTEGERS.include?(type)
end

(FLOATS + HALVES).each do |type|
  edges = type.cast(EDGES * 8)
  report_calls.call(edges, UNARY + %i[reciprocal sort argsort])
  report_calls.call(edges.expand_dims(1), BINARY + %i[copysign], edges)
  report.call("#{type} sqrt", Rumo::NMath.sqrt(edges))
  (INTEGERS + FLOATS + HALVES).each { |other| report.call("#{type} as #{other}", other.cast(edges)) }
end

FLOATS.product(%i[rows columns]) do |type, compression|
  dense = sample.call(type, *SHAPE)
  sparse = Rumo::Sparse.from_dense(dense * (dense > 1)).compress(compression)
  [0, 1].each { |axis| report_calls.call(sparse, %i[sum mean max argmin], axis:) }
  report.call("#{type} by #{compression}, merged", (sparse - Rumo::Sparse.from_dense(dense.tril)).to_dense)
end

Rumo::NArray.srand(1)
[*INTEGERS, *FLOATS].each { |type| report.call("#{type} rand", type.new(5000).rand(100)) }
report.call("permutation", generator.permutation(5000))
