# frozen_string_literal: true

require_relative "../test_helper"

# The base of tests that hold sparse matrices to their dense twins.
class SparseTestCase < RumoTest
  Sparse = Rumo::Sparse

  SEED = Integer(ENV.fetch("RUMO_TEST_SEED", 1))
  HALVES = [Rumo::HFloat, Rumo::BFloat].freeze
  INEXACT = (HALVES + FLOATS + COMPLEXES).freeze
  ELEMENTS = [Rumo::Bit, *INTEGERS, *INEXACT].freeze
  COMPRESSIONS = %i[rows columns].freeze

  # One matrix in both forms, and a mask of the places that the sparse one stores.
  Twins = Struct.new(:sparse, :dense, :stored) do
    def shape = dense.shape
    def type = dense.class
  end

  # Each pattern's shape, and the chance that a place is stored, from its row and column.
  SMALL = {
    scattered: [[7, 9], ->(_row, _column) { 0.3 }],
    with_empty_lines: [[9, 6], ->(row, column) { (row % 2) * (column % 5).clip(0, 1) * 0.8 }],
    full: [[3, 4], ->(_row, _column) { 1 }],
    blank: [[4, 3], ->(_row, _column) { 0 }],
    one_row: [[1, 8], ->(_row, _column) { 0.5 }],
    one_column: [[8, 1], ->(_row, _column) { 0.5 }]
  }.freeze
  EMPTY = { no_rows: [[0, 3]], no_columns: [[3, 0]], no_lines: [[0, 0]] }.freeze

  # A line of over 40,000 entries is shared by several tasks.
  LARGE = {
    long_row: [[4, 50_000], ->(row, _column) { Rumo::DFloat[0.01, 0, 0.9, 0.02].gather(row) }],
    long_column: [[50_000, 3], ->(_row, column) { Rumo::DFloat[1, 0, 0.05].gather(column) }],
    cross: [[500, 400], ->(row, column) { Rumo.where(row.eq(7) | column.eq(399), 1.0, 0.25) }]
  }.freeze
  PATTERNS = SMALL.merge(EMPTY, LARGE).freeze

  def setup
    @random = Rumo::RandomGenerator.new([SEED, name.sum])
  end

  private

  # Yields twins of each type, pattern and compression, with the name of the pattern.
  def each_twins(types = [Rumo::DFloat], patterns = SMALL, values: :exact)
    types.product(patterns.keys, COMPRESSIONS) do |type, pattern, compression|
      context("#{type} #{pattern} by #{compression}") { yield twins(type, pattern, compression, values:), pattern }
    end
  end

  # Every type on one pattern, and on the others a few types, also with NaN and infinities.
  def each_kind_of_twins(patterns = SMALL.merge(EMPTY), &)
    each_twins(ELEMENTS, SMALL.slice(:scattered), &)
    each_twins([Rumo::Int16, Rumo::DFloat], patterns, &)
    each_twins(FLOATS, SMALL.slice(:scattered, :full), values: :special, &)
  end

  def twins(type, pattern, compression = :rows, values: :exact)
    shape, chance = PATTERNS.fetch(pattern)
    return twins_of(type.zeros(*shape), Rumo::Bit.zeros(*shape), compression) unless chance

    stored = @random.uniform(*shape) < chance.call(Rumo::Int32.new(shape.first, 1).seq, Rumo::Int32.new(shape.last).seq)
    twins_of(only_at(stored, draw(type, *shape, values:)), stored, compression)
  end

  def twins_of(dense, stored, compression)
    sparse = Sparse.from_entries(*entries_of(dense, stored), shape: dense.shape, type: dense.class)
    Twins.new(sparse.compress(compression), dense, stored)
  end

  def entries_of(dense, stored)
    return [Rumo::Int32[], Rumo::Int32[], dense.class[]] if stored.empty? || stored.none?

    places = stored.where
    [places / dense.shape.last, places % dense.shape.last, dense[places].dup]
  end

  # Exact values have sums that no order of adding changes, and one in seven is zero. Rounded ones show the order.
  def draw(type, *shape, values: :exact)
    return type.zeros(*shape) if shape.include?(0)
    return @random.uniform(*shape) < 0.8 if type == Rumo::Bit

    parts = Array.new(COMPLEXES.include?(type) ? 2 : 1) { draw_reals(type, shape, values) }
    type.cast(parts.one? ? parts.first : parts.first + (parts.last * 1i)).dup
  end

  def draw_reals(type, shape, values)
    return @random.normal(*shape) if values == :rounded

    whole = @random.integers(*shape, low: UNSIGNED.include?(type) ? 0 : -3, high: 4)
    return whole if INTEGERS.include?(type)
    return whole / 2.0 if values == :exact

    Rumo.where(@random.uniform(*shape) < 0.3, @random.choice([NAN, INFINITY, -INFINITY], *shape), whole / 2.0)
  end

  def only_at(mask, dense)
    return dense if dense.empty?

    dense.dup.tap { |copy| copy[~mask] = 0 unless mask.all? }
  end

  # Yields arrays equal to `dense`: one in each layout, and one whose elements are still to be computed.
  def each_form(dense, &)
    each_layout(dense, &)
    with_settings(fusion: true, fusion_threshold: 1) { context("pending") { yield (dense + 1) - 1 } }
  end

  # Yields the outcome of the dense call, or else checks that the sparse one is refused in the same way.
  def compare(dense_call, sparse_call)
    expected = dense_call.call
  rescue StandardError, NotImplementedError => e
    assert_raises(e.class, &sparse_call)
  else
    yield expected, sparse_call.call
  end

  # Checks a dense result or a number: its type, its shape and its values.
  def assert_twin(expected, actual)
    assert_instance_of expected.class, actual
    return assert_same_number(expected, actual) unless expected.is_a?(Rumo::NArray)

    assert_equal expected.shape, actual.shape
    assert_cells cells_of(expected), actual, tolerance: precision(expected.class) unless same_values?(expected, actual)
  end

  def assert_same_number(expected, actual) = assert_close(expected, actual, @tolerance || precision(Rumo::DFloat))

  def same_values?(expected, actual) = expected.empty? || expected == actual

  def precision(type) = INEXACT.include?(type) ? 4 * type::EPSILON : 0

  # Checks a sparse result against a dense one, and that its entries are in order and none is there twice.
  def assert_sparse(expected, actual)
    assert_instance_of Sparse, actual
    assert_equal [expected.class, expected.shape], [actual.dtype, actual.shape]
    assert_twin expected, actual.to_dense
    rows, columns, values = actual.entries

    assert_equal [actual.nnz] * 3, [rows, columns, values].map(&:size)
    assert_predicate ((Rumo::Int64.cast(rows) * actual.shape.last) + columns).diff.gt(0), :all? if actual.nnz > 1
  end

  def assert_fills(&)
    assert_match(/to_dense/, assert_raises(ArgumentError, &).message)
  end

  def assert_same_bits_in_any_setting
    results = [[1, true], [2, true], [5, true], [2, false]].map do |threads, fusion|
      with_settings(threads:, fusion:) { bits_of(yield) }
    end

    assert_equal 1, results.uniq.size, "the bits depend on the threads or on fusion"
  end

  def bits_of(result)
    case result
    when Array then result.map { |part| bits_of(part) }
    when Sparse then bits_of(result.entries)
    when Rumo::NArray then result.to_binary
    else result
    end
  end

  # The block makes a result from `operand`, which is then overwritten before that result is read.
  def assert_keeps_its_values(operand)
    with_settings(fusion: true, fusion_threshold: 1) do
      expected = bits_of(yield operand.dup)
      result = yield operand
      operand.fill(1)

      assert_equal expected, bits_of(result)
    end
  end
end
