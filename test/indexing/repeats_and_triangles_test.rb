# frozen_string_literal: true

require_relative "../test_helper"

class RepeatsAndTrianglesTest < RumoTest
  def test_tile
    each_sample(TYPES, [2, 3]) do |array|
      rows = array.to_a

      assert_array array.class, rows.map { |row| row * 2 }, array.tile(2)
      assert_array array.class, [rows * 3] * 2, array.tile(2, 3, 1)
    end
  end

  def test_repeat
    each_sample(TYPES, [2, 3]) do |array, cells|
      rows = array.to_a

      assert_array array.class, cells.zip(cells).flatten, array.repeat(2)
      assert_array array.class, rows.values_at(0, 0, 0, 1, 1, 1), array.repeat(3, axis: 0)
      assert_array array.class, rows.map { |row| row.values_at(0, 0, 2) }, array.repeat([2, 0, 1], axis: -1)
      assert_array array.class, cells.values_at(1, 4, 4), array.repeat(Rumo::UInt8[0, 1, 0, 0, 2, 0])
    end
  end

  def test_triangles_at_every_offset
    [[2, 3, 4], [4, 2]].product([*-5..5], [%i[triu >=], %i[tril <=]]) do |shape, offset, (name, side)|
      kept = Model.positions(shape).map { |*, row, column| (column - row).public_send(side, offset) }
      each_sample([Rumo::Bit, Rumo::Int8, Rumo::DComplex], shape) do |array, cells|
        expected = cells.zip(kept).map { |cell, keep| keep ? cell : 0 }

        assert_cells expected, array.public_send(name, offset)
        assert_cells cells, array
        assert_same array, array.public_send(:"#{name}!", offset)
        assert_cells expected, array
      end
    end
  end

  def test_triangles_of_every_type_and_of_large_matrices
    [*TYPES, Rumo::HFloat].product([[3, 3], [190, 201]]) do |type, (rows, columns)|
      expected = Model.positions([rows, columns]).map { |row, column| column - row >= 1 ? 1 : 0 }

      context([type, rows]) { assert_cells expected, type.ones(rows, columns).triu(1) }
    end
  end

  def test_an_element_is_cleared_if_any_of_its_places_lies_beyond_the_diagonal
    matrix = Rumo::Int32[[1, 2], [3, 4]]
    matrix[[0, 0], true].tril!

    assert_cells [1, 0, 3, 4], matrix
    assert_raises(RuntimeError) { matrix.freeze.triu! }
  end

  def test_positions_of_triangles_and_diagonals
    { triu_indices: :>=, tril_indices: :<=, diag_indices: :== }.each do |name, side|
      [[3, 4], [4, 2], [0, 2]].product([*-5..5]) do |(rows, columns), offset|
        expected = (0...(rows * columns)).select { |at| ((at % columns) - (at / columns)).public_send(side, offset) }

        assert_array Rumo::Int32, expected, Rumo::NArray.public_send(name, rows, columns, offset)
        assert_array Rumo::Int32, expected, Rumo::DFloat.zeros(2, rows, columns).public_send(name, offset)
      end
    end
  end

  def test_diag
    each_sample(TYPES, [2]) do |array, (a, b)|
      assert_array array.class, [[a, 0], [0, b]], array.diag
      assert_array array.class, [[0, 0, 0], [a, 0, 0], [0, b, 0]], array.diag(-1)
      assert_array array.class, [[[0, a], [0, 0]], [[0, b], [0, 0]]], array.expand_dims(1).diag(1)
    end
  end

  def test_refusals
    vector = Rumo::Int32[1, 2, 3]
    counts = [0, -1, 1.5, [1, 2], [1, -1, 1], [1, 1.5, 1]]

    assert_refusals ArgumentError => [-> { vector.tile(0) }, -> { vector.repeat(2, axis: 1) },
                                      *counts.map { |count| -> { vector.repeat(count) } }],
                    ShapeError => [-> { vector.triu }, -> { vector.tril! }, -> { vector.diag_indices }]
  end
end
