# frozen_string_literal: true

require_relative "../test_helper"

class EinsumTest < RumoTest
  LENGTHS = { "b" => 2, "i" => 3, "j" => 4, "k" => 5, "l" => 2, "m" => 1 }.freeze
  SUBSCRIPTS = %w[ij->ji ij-> ij->j ii->i ii-> iji->j iii->i i,i-> i,j->ji ij,ij->ij ij,ji->i ij,j->i i,ij->j
                  ij,jk->ik ij,jk->ki ij,kl->li bik,bjk->bij ibk,jkb->jbi ijk,kjl->li ijk,lk->jli iij,jkk->ik
                  im,mj->imj i,ij,j-> ij,ik,il->jkl ij,jk,kl,li-> ij,jk,kl,lb,bi,i->k].freeze

  def test_sums_the_products_of_any_views
    SUBSCRIPTS.product([Rumo::Int64, Rumo::DFloat]) do |subscripts, type|
      arrays = operands(subscripts, type)
      expected = by_definition(subscripts, arrays)
      Layouts::NAMES.each do |layout|
        views = arrays.map { |array| Layouts.copy(array, layout) }

        assert_equal expected, flat(Rumo.einsum(subscripts, *views)), "#{subscripts} of #{type}, #{layout}"
      end
    end
  end

  def test_every_type_keeps_its_own_and_bits_count
    each_type(TYPES) do |type|
      %w[bik,bjk->bij iij->j i,ij,j->i].each do |subscripts|
        arrays = operands(subscripts, type)
        result = Rumo.einsum(subscripts, *arrays)

        assert_instance_of type == Rumo::Bit ? Rumo::Int64 : type, result
        assert_cells Model.fit(type, by_definition(subscripts, arrays)), result
      end
    end
  end

  def test_types_are_promoted_or_given
    bytes = Rumo::Int8[100, 100]

    assert_array Rumo::DFloat, [50, 150], Rumo.einsum("i,i->i", bytes, [0.5, 1.5])
    assert_array Rumo::SFloat, [3], Rumo.einsum(",i->i", 1.5, Rumo::SFloat[2])
    assert_equal 20_000, Rumo.einsum("i,i", bytes, bytes, type: Rumo::Int32)
    assert_equal 2**80, Rumo.einsum("i,i", Rumo::Int64[2**40], Rumo::Int64[2**40], type: Rumo::RObject)
  end

  def test_half_floats_are_rounded_once
    large = Rumo::HFloat[[1024, 1024], [1024, 1024]]

    assert_array Rumo::HFloat, [4096, 4096],
                 Rumo.einsum("ij,jk,kl,l->i", large, large, Rumo::HFloat.eye(2), 1 / large[0, true])
  end

  def test_without_an_arrow_the_single_letters_are_kept_in_order
    array = Rumo::Int32.new(2, 3, 4).seq

    assert_equal [4, 3, 2], Rumo.einsum("cbA", array).shape
    assert_equal [3, 4, 2], Rumo.einsum("j...", array).shape
    assert_equal Rumo.einsum("ijk,ljk->il", array, array), Rumo.einsum(" ijk , ljk ", array, array)
  end

  def test_an_ellipsis_and_axes_of_length_one_broadcast
    left = Rumo::DFloat.new(2, 1, 3, 4).seq
    right = Rumo::DFloat.new(5, 4, 2).seq

    assert_equal left.dot(right), Rumo.einsum("...ij,...jk->...ik", left, right)
    assert_equal left.dot(right).moveaxis(2, 0), Rumo.einsum("...ij,...jk->i...k", left, right)
    assert_equal [12, 24], Rumo.einsum("ij,j->i", [[1], [2]], [3, 4, 5]).to_a
  end

  def test_an_empty_sum_is_zero
    each_type([Rumo::Int16, Rumo::RObject]) do |type|
      assert_array type, [[0, 0]], Rumo.einsum("ij,jk", type.zeros(1, 0), type.zeros(0, 2))
      assert_equal [0, 2], Rumo.einsum("i,j", type.zeros(0), type.zeros(2)).shape
    end
  end

  def test_the_result_is_new_and_row_major
    array = Rumo::Int32[[1, 2], [3, 4]]
    %w[ij->ij ij->ji ii->i].each do |subscripts|
      assert_predicate Rumo.einsum(subscripts, array.inplace).fill(0), :contiguous?
    end

    assert_equal [[1, 2], [3, 4]], array.to_a
  end

  # From left to right, the first product would have 10**12 elements.
  def test_operands_are_ordered_by_cost
    long = Rumo::DFloat.ones(1_000_000)

    assert_equal 10**12, Rumo.einsum("i,j,i,j", *[long] * 4)
    assert_equal 10**18, Rumo.einsum("i,j,k,i,j,k", *[long] * 6)
    assert_equal 3, Rumo.einsum((["i"] * 200).join(","), *[Rumo::Int32.ones(3)] * 200)
  end

  def test_refusals
    a = Rumo::DFloat.ones(2, 3)
    einsum = ->(subscripts, *arrays, **options) { -> { Rumo.einsum(subscripts, *arrays, **options) } }
    assert_refusals ArgumentError => [*%w[ij,j i1 ij->k ij->ii ...-> i..j ...i... ij->i->j ié].map { einsum[_1, a] },
                                      einsum["ij", a, type: Rumo::Bit]],
                    ShapeError => [einsum["i", a], einsum["ijk...", a], einsum["ii", a], einsum["ij,ji", a, a],
                                   einsum["ii", [[1, 2]]], einsum["...,...", a, [1, 2]]],
                    TypeError => [einsum[:ij, a], einsum[""], einsum["i", nil], einsum["ij", a, type: Integer]]
  end

  def test_tensordot
    left, right = operands("ijk,jkl->", Rumo::Int32)

    assert_equal Rumo.einsum("ijk,jkl", left, right), left.tensordot(right)
    assert_equal Rumo.einsum("ijk,jkl", left, right), left.tensordot(right, axes: [[-1, 1], [1, 0]])
    assert_equal Rumo.einsum("ijk,jml->ikml", left, right), left.tensordot(right, [1, 0])
    assert_equal left.shape + right.shape, left.tensordot(right, 0).shape
    assert_refusals ShapeError => [-> { left.tensordot(right, 1) }, -> { left.tensordot([1], 1) }],
                    ArgumentError => [4, -1, [0], [[1, 2], [0]], [[1, 1], [0, 0]]].map { |axes|
                                       lambda {
                                         left.tensordot(right, axes)
                                       }
                                     },
                    DimensionError => [-> { left.tensordot(right, [3, 0]) }]
  end

  def test_cross
    each_sample(NUMBERS, [4, 3]) do |array, cells|
      expected = cells.each_slice(3).flat_map { |x, y, z| [(3 * y) - (2 * z), z - (3 * x), (2 * x) - y] }
      other = array.class[1, 2, 3]

      assert_cells Model.fit(array.class, expected), array.cross(other), shape: [4, 3]
      assert_equal array.cross(other).transpose, array.transpose.cross(other, axis: 0)
    end
    assert_array Rumo::HFloat, [0, 0, 1024], Rumo::HFloat[1024, 1024, 0].cross([1023, 1024, 0])
    assert_raises(ShapeError) { Rumo::DFloat[1, 2].cross([1, 2]) }
    assert_raises(DimensionError) { Rumo::DFloat[1, 2, 3].cross(1) }
  end

  private

  def flat(result) = result.is_a?(Rumo::NArray) ? cells_of(result) : [result]

  def operands(subscripts, type)
    subscripts.partition("->").first.split(",").each_with_index.map do |term, seed|
      shape = LENGTHS.values_at(*term.chars)
      build(type, shape, Model.sample(type, shape.inject(:*), seed:))
    end
  end

  def by_definition(subscripts, arrays)
    inputs, _, output = subscripts.partition("->")
    letters = (output + inputs.delete(",")).chars.uniq
    products = Model.positions(LENGTHS.values_at(*letters)).map do |position|
      at = letters.zip(position).to_h
      inputs.split(",").zip(arrays).map { |term, array| array[*at.values_at(*term.chars)] }.inject(:*)
    end
    products.each_slice(LENGTHS.values_at(*letters.drop(output.size)).inject(1, :*)).map(&:sum)
  end
end
