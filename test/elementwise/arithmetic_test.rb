# frozen_string_literal: true

require_relative "../test_helper"

class ArithmeticTest < RumoTest
  # An operator, the types that have it, and what it does to two elements.
  BINARY = [
    [:+, NUMBERS, :+], [:-, NUMBERS, :-], [:*, NUMBERS, :*],
    [:/, INTEGERS, ->(a, b) { a.quo(b).truncate }], [:/, [*FLOATS, *COMPLEXES, Rumo::RObject], :/],
    [:%, REALS, :remainder], [:%, [Rumo::RObject], :%],
    [:&, INTEGERS, :&], [:|, INTEGERS, :|], [:^, INTEGERS, :^]
  ].map { |operator, types, model| [operator, types, model.to_proc] }.freeze

  UNARY = [
    [:-@, NUMBERS, :-@], [:abs, NUMBERS, :abs], [:square, NUMBERS, ->(a) { a * a }],
    [:conj, NUMBERS, :conj], [:~, INTEGERS, :~], [:sign, REALS, ->(a) { a <=> 0 }],
    [:reciprocal, FLOATS + COMPLEXES, ->(a) { 1 / a }],
    [:floor, REALS, :floor], [:ceil, REALS, :ceil], [:trunc, REALS, :truncate],
    [:round, REALS, :round], [:rint, REALS, ->(a) { a.round(half: :even) }],
    [:real, COMPLEXES, :real], [:imag, COMPLEXES, :imag], [:arg, COMPLEXES, :arg],
    [:im, COMPLEXES, ->(a) { a * 1i }],
    [:deg2rad, FLOATS, ->(a) { a * Math::PI / 180 }], [:rad2deg, FLOATS, ->(a) { a * 180 / Math::PI }]
  ].freeze

  def test_operators_between_arrays
    BINARY.each do |operator, types, model|
      each_sample(types, [5, 7]) do |left, cells|
        others = Model.sample(left.class, 35, seed: 2)
        expected = cells.zip(others).map { |a, b| model.call(a, b) }
        result = left.public_send(operator, Layouts.copy(build(left.class, [5, 7], others), :reversed))

        assert_instance_of left.class, result
        context(operator) { assert_cells Model.fit(left.class, expected), result }
      end
    end
  end

  def test_operators_with_a_number_on_either_side
    BINARY.each do |operator, types, model|
      each_sample(types, [35]) do |array, cells|
        context(operator) do
          assert_cells Model.fit(array.class, cells.map { model.call(_1, 3) }), array.public_send(operator, 3)
          assert_cells Model.fit(array.class, cells.map { model.call(7, _1) }), 7.public_send(operator, array)
        end
      end
    end
  end

  def test_unary_operations
    UNARY.each do |name, types, model|
      each_sample(types, [5, 7]) do |array, cells|
        context(name) { assert_cells Model.fit(array.class, cells.map(&model)), array.public_send(name) }
      end
    end
  end

  def test_broadcasting
    each_sample(NUMBERS, [2, 1, 3]) do |array, cells|
      expected = Model.positions([2, 4, 3]).map { |i, j, k| cells[(3 * i) + k] + j }

      assert_cells expected, array + array.class.new(4, 1).seq, shape: [2, 4, 3]
    end
  end

  def test_integers_wrap_around
    each_type(INTEGERS) do |type|
      assert_array type, [type::MIN], type[type::MAX] + 1
      assert_array type, [type::MAX], type[type::MIN] - 1
      assert_array type, [1], type[type::MAX] * type[type::MAX]
    end
  end

  def test_powers
    each_sample(NUMBERS, [9]) do |array, cells|
      [0, 1, 2, 3].each { |power| assert_cells Model.fit(array.class, cells.map { _1**power }), array**power }
    end
    assert_array Rumo::DFloat, [2, 3], Rumo::Int32[4, 9]**0.5
    assert_array Rumo::SFloat, [8, 0.25], Rumo::SFloat[2, 2]**Rumo::Int32[3, -2]
  end

  def test_shifts
    each_sample(INTEGERS, [9]) do |array, cells|
      assert_cells Model.fit(array.class, cells.map { |cell| cell << 5 }), array << 5
      assert_cells cells.map { |cell| cell >> 2 }, array >> 2
    end
  end

  def test_results_in_two_parts
    assert_equal [[-3, 3], [-1, 1]], Rumo::Int32[-7, 7].divmod(2).map(&:to_a)
    assert_equal [[3.75], [1.5]], Rumo::DFloat[7.5].divmod(2).map(&:to_a)
    assert_equal [[0.5, -0.25], [1, -2]], Rumo::DFloat[1.5, -2.25].modf.map(&:to_a)
  end

  def test_clip_and_pairwise_extremes
    each_sample(REALS, [3, 4]) do |array, cells|
      assert_cells cells.map { |cell| cell.clamp(1, 2) }, array.clip(1, 2)
      assert_cells cells.map { |cell| cell.clamp(..2) }, array.clip(nil, 2)
      assert_cells cells.map { |cell| [cell, 2].max }, array.class.maximum(array, 2)
      assert_cells cells.zip(cells.reverse).map(&:min), array.class.minimum(array, array.reverse)
    end
  end

  def test_signs_of_floats
    each_type(FLOATS) do |type|
      assert_array type, [-1, 2], type[1, -2].copysign(type[-0.0, 5])
      assert_array Rumo::Bit, [1, 0, 1], type[-0.0, 0.0, -3].signbit
    end
  end

  def test_parts_of_complex_numbers_can_be_set
    each_type(COMPLEXES) do |type|
      array = type[1 + 2i, 3 + 4i]
      array.real = 9
      array.imag = [5, 6]

      assert_array type, [9 + 5i, 9 + 6i], array
    end
  end

  def test_division_by_zero
    each_type(INTEGERS) do |type|
      assert_refusals ZeroDivisionError => [-> { type[1, 2] / type[1, 0] }, -> { type[1] % 0 }]
    end
    each_type(FLOATS) { |type| assert_array type, [INFINITY, -INFINITY, NAN], type[1, -1, 0] / 0 }
  end

  def test_refusals
    assert_refusals ShapeError => [-> { Rumo::DFloat.zeros(2, 3) + Rumo::DFloat[1, 2] }],
                    Rumo::NArray::OperationError => [-> { Rumo::DFloat[1].clip(3, 1) }],
                    NoMethodError => [-> { Rumo::Int32[1].modf }, -> { Rumo::DFloat[1] & 1 }, -> { Rumo::Bit[1] % 1 }]
  end
end
