# frozen_string_literal: true

# What arrays should do, in plain Ruby. An array is modelled by its shape and its cells in row-major order.
module Model
  INTEGER_NAME = /(?<unsigned>U?)Int(?<bits>\d+)\z/
  NONZERO = [*1..11, *-11..-1].freeze

  module_function

  # Small values that are exact in `type`, and never zero except in a Bit array.
  def sample(type, count, seed: 1)
    random = Random.new(seed)
    pool = sample_values(type)
    Array.new(count) { pool[random.rand(pool.size)] }
  end

  def sample_values(type)
    case type.name
    when /Bit/ then [0, 1]
    when /UInt/ then (1..11).to_a
    when /Float/ then NONZERO.map { |value| value / 4.0 }
    when /Complex/ then NONZERO.zip(NONZERO.rotate(7)).map { |real, imaginary| Complex(real / 4.0, imaginary / 2.0) }
    else NONZERO
    end
  end

  # The values of an integer type, or nil for any other.
  def range_of(type)
    name = INTEGER_NAME.match(type.name) or return
    count = 2**Integer(name[:bits])
    name[:unsigned].empty? ? (-count / 2)..((count / 2) - 1) : 0..(count - 1)
  end

  # The cells as `type` holds them: an integer type truncates and wraps.
  def fit(type, cells)
    range = range_of(type) or return cells
    lowest = range.begin
    count = range.size
    cells.map { |cell| ((cell.truncate - lowest) % count) + lowest }
  end

  def tolerance(type) = type.name.match?(/SFloat|SComplex/) ? 2e-5 : 1e-12

  def close?(expected, actual, tolerance)
    return true if expected == actual
    return false unless expected.is_a?(Numeric) && actual.is_a?(Numeric) && !actual.is_a?(Integer)
    return nan?(expected) && nan?(actual) unless expected.finite?

    (expected - actual).abs <= tolerance * [expected.abs, 1].max
  end

  def nan?(value) = value.is_a?(Float) && value.nan?

  def shape_of(rows) = rows.is_a?(Array) ? [rows.size, *(shape_of(rows.first) unless rows.empty?)] : []

  # Every position in a shape, in row-major order.
  def positions(shape) = [nil].product(*shape.map { |length| (0...length).to_a }).map { |position| position.drop(1) }

  def flat_index(shape, position) = shape.zip(position).inject(0) { |index, (length, at)| (index * length) + at }

  # The cells of a result of `result_shape`, each copied from the position that the block gives.
  def gather(cells, shape, result_shape)
    positions(result_shape).map { |position| cells.fetch(flat_index(shape, yield(*position))) }
  end

  # The groups of cells that reducing over `axes` combines, in the order of the results.
  def lanes(cells, shape, axes)
    kept = shape.each_index.to_a - axes
    positions(shape).zip(cells).group_by { |position, _| position.values_at(*kept) }
                    .map { |_, members| members.map(&:last) }
  end

  # Replaces each lane by what the block makes of it.
  def map_lanes(cells, shape, axes)
    result = []
    lanes(cells.each_index.to_a, shape, axes).each do |indices|
      indices.zip(yield(cells.values_at(*indices), indices)) { |index, cell| result[index] = cell }
    end
    result
  end

  def mean(lane) = lane.sum / lane.size.to_f

  def variance(lane)
    centre = mean(lane)
    lane.sum { |cell| (cell - centre).abs2 } / (lane.size - 1)
  end

  def matrix_product(left, right)
    columns = right.transpose
    left.map { |row| columns.map { |column| row.zip(column).sum { |a, b| a * b } } }
  end
end
