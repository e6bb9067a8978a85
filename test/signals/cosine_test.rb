# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/signals"

# The discrete cosine transforms, against their matrices.
class CosineTest < RumoTest
  include Signals

  FFT = Rumo::FFT
  KINDS = [1, 2, 3, 4].freeze

  def test_each_type_is_its_defining_sum
    KINDS.product([*2..12, 37, 64], FLOATS + COMPLEXES) do |type, n, element|
      x = noise(element, n)

      assert_near cosines(type, n, 0...n).dot(x), FFT.dct(x, type:)
    end
  end

  def test_long_ones_are_the_defining_sums
    KINDS.product([40_009, 65_536]) do |type, n|
      x = noise(Rumo::DFloat, n)
      bins = [0, 1, n / 3, n - 1]

      assert_near cosines(type, n, bins).dot(x), FFT.dct(x, type:)[bins]
    end
  end

  def test_the_inverse_undoes_each_under_every_norm
    x = noise(Rumo::DFloat, 7, 10)
    KINDS.product(%i[backward ortho forward]) do |type, norm|
      assert_near x, FFT.idct(FFT.dct(x, type:, norm:, axis: 0), type:, norm:, axis: 0)
      assert_near x, FFT.idctn(FFT.dctn(x, type:, norm:), type:, norm:)
    end
  end

  def test_ortho_gives_orthogonal_matrices
    KINDS.product([2, 5, 8]) do |type, n|
      matrix = FFT.dct(Rumo::DFloat.eye(n), type:, norm: :ortho)

      assert_near Rumo::DFloat.eye(n), matrix.dot(matrix.transpose)
    end
  end

  def test_any_view_and_length
    x = noise(Rumo::DComplex, 4, 5)
    expected = FFT.dct(FFT.dct(x.pad([[0, 2], [0, 0]])[true, 0...3].dup), axis: 0)

    each_layout(x) { |view| assert_near expected, FFT.dctn(view, shape: [6, 3]) }
    assert_array Rumo::DFloat, [6], FFT.dct([3])
    assert_equal [0, 3], FFT.dct(Rumo::SComplex.zeros(0, 3)).shape
  end

  def test_refusals
    assert_refusals ArgumentError => [-> { FFT.dct([1, 2], type: 5) }, -> { FFT.dct([1], type: 1) }]
  end

  private

  # Some rows of the matrix. Each entry is a multiple of `cos(2π · steps / period)`.
  def cosines(type, n, bins)
    k = Rumo::Int64.cast(bins.to_a).expand_dims(1)
    j = Rumo::Int64.new(n).seq
    steps, period, ends = { 1 => [k * j, 2 * (n - 1), [0, -1]], 2 => [k * ((2 * j) + 1), 4 * n, []],
                            3 => [((2 * k) + 1) * j, 4 * n, [0]],
                            4 => [((2 * k) + 1) * ((2 * j) + 1), 8 * n, []] }.fetch(type)
    weights = Rumo::DFloat.new(n).fill(2)
    ends.each { |place| weights[place] = 1 }
    Rumo::NMath.cos(Rumo::DFloat.cast(steps % period) * (2 * Math::PI / period)) * weights
  end
end
