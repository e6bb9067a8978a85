# frozen_string_literal: true

require_relative "../test_helper"

class JoiningTest < RumoTest
  def test_concatenate_along_each_axis
    each_sample(TYPES, [2, 3]) do |array|
      rows = array.to_a

      assert_array array.class, rows + rows.reverse, Rumo::NArray.concatenate([array, array.flipud])
      assert_array array.class, rows.map { |row| row + row.take(1) }, array.concatenate(array[true, [0]], axis: -1)
    end
  end

  def test_the_receiver_sets_the_type_unless_it_is_the_base_class
    pieces = [Rumo::UInt8[1], [300], 2.5]

    assert_array Rumo::DFloat, [1, 300, 2.5], Rumo::NArray.concatenate(pieces)
    assert_array Rumo::Int32, [1, 300, 2], Rumo::Int32.concatenate(pieces)
    assert_array Rumo::Int16, [1, 2], Rumo::NArray.hstack([Rumo::Int16.cast(1), Rumo::Int8.cast(2)])
    assert_array Rumo::Int32, [1, 2], Rumo::Int32[1].append(Rumo::DFloat[2.5])
  end

  def test_small_large_empty_and_pending_pieces_mix
    [Rumo::Int8, Rumo::SFloat, Rumo::DFloat, Rumo::DComplex, Rumo::RObject].each do |type|
      pieces = [1, 30_000, 2, 700].map { |width| type.cast(Rumo::Int8.new(3, width).rand(9)) }
      pieces.insert(1, type.zeros(3, 0))
      pieces[-1] += 1
      joined = Rumo::NArray.concatenate(pieces, axis: 1)

      assert_array type, (0..2).map { |row| pieces.flat_map { _1.to_a[row] } }, joined
    end
  end

  def test_stacks
    { vstack: [[1, 2], [3, 4]], hstack: [1, 2, 3, 4], column_stack: [[1, 3], [2, 4]],
      dstack: [[[1, 3], [2, 4]]] }.each do |name, expected|
      each_type(NUMBERS) { |type| assert_array type, expected, type.public_send(name, [type[1, 2], [3, 4]]) }
    end
  end

  def test_stacks_of_pieces_with_different_numbers_of_axes
    matrix = Rumo::Int32[[1, 2], [3, 4]]

    assert_array Rumo::Int32, [[1, 2], [3, 4], [5, 6]], Rumo::NArray.vstack([matrix, [5, 6]])
    assert_array Rumo::Int32, [[1, 2, 5], [3, 4, 6]], Rumo::NArray.column_stack([matrix, [5, 6]])
    assert_array Rumo::Int32, [[1, 2, 5], [3, 4, 6]], Rumo::NArray.hstack([matrix, [[5], [6]]])
    assert_equal [2, 2, 4], Rumo::NArray.dstack([matrix, Rumo::Int32.zeros(2, 2, 3)]).shape
    assert_array Rumo::Int32, [[1], [2]], Rumo::NArray.vstack([1, 2])
  end

  def test_append
    each_sample(TYPES, [2, 3]) do |array, cells|
      assert_array array.class, cells + [1], array.append(1)
      assert_array array.class, array.to_a + [[1, 0, 1]], array.append([[1, 0, 1]], axis: 0)
    end
  end

  def test_insert_at_one_position
    each_sample(TYPES, [2, 3]) do |array, cells|
      [0, 2, 6, -1, -7].each { |at| assert_array array.class, cells.dup.insert(at, 1), array.insert(at, 1) }
      assert_array array.class, cells.dup.insert(2, 1, 0), array.insert(2, [1, 0])
      assert_array array.class, array.to_a.insert(1, [1, 1, 1]), array.insert(1, 1, axis: 0)
      assert_array array.class, array.to_a.zip([1, 0]).map { |row, cell| row.insert(1, cell) },
                   array.insert(1, [1, 0], axis: 1)
    end
  end

  def test_insert_at_several_positions
    vector = Rumo::Int32[1, 2, 3]
    { [2, 0] => [9, 1, 2, 8, 3], [1, 1] => [1, 8, 9, 2, 3], [3, 0] => [9, 1, 2, 3, 8], [-1, 0] => [9, 1, 2, 3, 8],
      [1] => [1, 8, 9, 2, 3], -1 => [1, 2, 3, 8, 9], (0..1) => [8, 1, 9, 2, 3] }.each do |positions, expected|
      context(positions) { assert_array Rumo::Int32, expected, vector.insert(positions, [8, 9]) }
    end
    assert_array Rumo::Int32, [[8, 1, 9], [8, 2, 9]], Rumo::Int32[[1], [2]].insert([0, 1], [8, 9], axis: 1)
  end

  def test_delete
    each_sample(TYPES, [2, 3]) do |array, cells|
      { 0 => [1, 2, 3, 4, 5], -1 => [0, 1, 2, 3, 4], (1..4) => [0, 5], [3, 0, 3] => [1, 2, 4, 5] }.each do |gone, kept|
        assert_array array.class, cells.values_at(*kept), array.delete(gone)
      end
      assert_array array.class, array.to_a.map { |row| row.values_at(0, 2) }, array.delete(1, 1)
      assert_array array.class, array.to_a.map { |row| [row[1]] }, array.delete(Rumo::Bit[1, 0, 1], -1)
    end
  end

  def test_split
    each_sample(TYPES, [5]) do |array, cells|
      { 2 => [0..2, 3..], 3 => [0..1, 2..3, 4..], [1, -1] => [0..0, 1..3, 4..], Rumo::UInt8[2] => [0..1, 2..],
        [0, 9] => [0...0, 0.., 0...0] }.each do |request, parts|
        assert_equal parts.map { |part| cells[part] }, array.split(request).map(&:to_a)
      end
    end
  end

  def test_the_parts_of_a_split_are_views
    cube = Rumo::Int32.zeros(2, 2, 2)
    %i[vsplit hsplit dsplit].zip([4, 2, 1]) { |name, weight| cube.public_send(name, 2).last.inplace + weight }

    assert_cells (0..7).to_a, cube
  end

  def test_refusals
    matrix = Rumo::DFloat.zeros(2, 3)

    assert_refusals ShapeError => [-> { matrix.concatenate([[1]]) }, -> { matrix.insert(1, [1, 2], axis: 0) }],
                    DimensionError => [-> { matrix.append([1, 2, 3], axis: 0) }],
                    IndexError => [-> { matrix.insert(7, 1) }, -> { matrix.insert([0, 7], 1) },
                                   -> { matrix.delete(6) }],
                    ArgumentError => [-> { Rumo::NArray.vstack([]) }, -> { matrix.concatenate(axis: 2) },
                                      -> { matrix.dsplit(1) }, -> { matrix.split(-1) }],
                    TypeError => [-> { matrix.concatenate("1") }, -> { matrix.split("1") }]
  end
end
