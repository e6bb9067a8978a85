# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/signals"

# The Fourier transforms, against their defining sums and identities.
class FourierTest < RumoTest
  include Signals

  FFT = Rumo::FFT
  SHORT = [*1..20, 31, 37, 64, 97, 150].freeze
  # Too long for one task: a power of two, an odd product, a prime, and twice a prime.
  LONG = [131_072, 99_225, 40_009, 80_018].freeze

  def test_complex_transforms_are_the_defining_sums
    SHORT.product(FLOATS + COMPLEXES) do |n, type|
      x = noise(type, n)

      assert_near sums(x, 0...n), FFT.fft(x)
      assert_near sums(x.conj, 0...n).conj / n, FFT.ifft(x)
    end
  end

  def test_long_transforms_are_the_defining_sums
    LONG.product([Rumo::DFloat, *COMPLEXES]) do |n, type|
      x = noise(type, n)
      bins = [0, 1, 777, n / 4, n / 2, (n / 2) + 1, n - 1]
      spectrum = FFT.fft(x)

      assert_near sums(x, bins), spectrum[bins]
      assert_near x, FFT.ifft(spectrum)
    end
  end

  def test_real_transforms_are_halves_of_complex_ones
    (SHORT + LONG).product(FLOATS) do |n, type|
      x = noise(type, n)
      half = FFT.fft(Rumo::DComplex.cast(x))[0..(n / 2)]

      assert_near half, FFT.rfft(x)
      assert_near half.conj / n, FFT.ihfft(x)
      assert_near x, FFT.irfft(FFT.rfft(x), n:)
      assert_near x, FFT.hfft(FFT.ihfft(x), n:)
    end
  end

  def test_an_inverse_ignores_imaginary_parts_that_real_numbers_cannot_have
    assert_equal FFT.irfft([1, 2i, 3]), FFT.irfft([1 + 5i, 2i, 3 - 7i])
    assert_equal FFT.irfft([1, 2i, 3], n: 5), FFT.irfft([1 + 5i, 2i, 3], n: 5)
  end

  def test_norms
    x = noise(Rumo::DComplex, 3, 12)
    { backward: [1, 36], "ortho" => [6, 6], forward: [36, 1] }.each do |norm, (forward, inverse)|
      assert_near FFT.fft2(x) / forward, FFT.fft2(x, norm:)
      assert_near FFT.ifft2(x) * 36 / inverse, FFT.ifft2(x, norm:)
      assert_near x.real, FFT.irfft2(FFT.rfft2(x.real, norm:), norm:)
    end
  end

  def test_lengths_cut_and_pad
    x = noise(Rumo::DFloat, 4, 6)

    assert_equal FFT.fft(x[0...3, true], axis: 0), FFT.fft(x, n: 3, axis: 0)
    assert_equal FFT.rfft(x.pad([[0, 0], [0, 5]])), FFT.rfft(x, n: 11)
    assert_equal FFT.irfft(x.pad([[0, 0], [0, 2]])), FFT.irfft(x, n: 14)
    assert_equal FFT.fft2(x[true, 0...2]), FFT.fftn(x, shape: [-1, 2])
    assert_equal FFT.fft(x, n: 9), FFT.fftn(x, shape: [9])
  end

  def test_any_axis_of_any_view
    x = noise(Rumo::SComplex, 5, 6, 7)
    3.times do |axis|
      expected = FFT.fft(x.moveaxis(axis, -1).dup).moveaxis(-1, axis)
      each_layout(x) { |view| assert_equal expected, FFT.fft(view, axis:) }
    end
  end

  def test_columns_across_many_tiles_and_long_ones
    [[300, 301], [40_009, 3]].product(FLOATS + COMPLEXES) do |shape, type|
      x = noise(type, *shape)
      columns = FFT.fft(x, axis: 0)

      assert_equal FFT.fft(x.transpose.dup).transpose, columns
      assert_predicate columns, :contiguous?
    end
  end

  def test_several_axes_are_one_after_another
    x = noise(Rumo::DFloat, 4, 5, 6)

    assert_near FFT.fft(FFT.fft(FFT.fft(x, axis: 0), axis: 1)), FFT.fftn(x)
    assert_near FFT.fft(FFT.rfft(x, axis: 0), axis: 2), FFT.rfftn(x, axes: [2, 0])
    assert_near x, FFT.ifftn(FFT.fftn(x))
    assert_near x, FFT.irfftn(FFT.rfftn(x, axes: [0, 1]), shape: [4, 5], axes: [0, 1])
  end

  def test_single_precision_stays_and_the_rest_is_double
    each_type([*TYPES, Rumo::HFloat, Rumo::BFloat]) do |type|
      is_single = [Rumo::HFloat, Rumo::BFloat, Rumo::SFloat, Rumo::SComplex].include?(type)

      assert_array is_single ? Rumo::SComplex : Rumo::DComplex, [1, -1], FFT.fft(type[0, 1])
      assert_array is_single ? Rumo::SFloat : Rumo::DFloat, [0.5, -0.5], FFT.irfft(type[0, 1])
    end
    assert_array Rumo::DComplex, [0.5 + 1i, 0.5 - 1i], FFT.fft(Rumo::RObject[0.5r, 1i])
  end

  def test_empty_and_zero_dimensional_arrays
    assert_equal [0, 3], FFT.rfft(Rumo::DFloat.zeros(0, 4)).shape
    assert_equal [0, 2**40], FFT.fft(Rumo::DFloat.zeros(0, 4), n: 2**40).shape
    assert_array Rumo::DComplex, [0, 0], FFT.fft(Rumo::DFloat.zeros(0), n: 2)
    assert_equal Rumo::DComplex.cast(3), FFT.fftn(Rumo::DFloat.cast(3))
  end

  def test_the_input_is_left_alone
    x = noise(Rumo::DComplex, 1, 8)
    before = x.dup
    [FFT.fft(x.inplace, axis: 0), FFT.fftn(x, axes: []), FFT.irfft(x)].each { |result| result.fill(0) }

    assert_equal before, x
  end

  def test_results_do_not_depend_on_threads
    LONG.map { |n| [1, n] }.push([300, 400]).each do |shape|
      x = noise(Rumo::SFloat, *shape)

      assert_same_on_any_threads { FFT.fft2(x) }
    end
  end

  def test_frequencies
    assert_array Rumo::DFloat, [0, 2, 4, -4, -2], FFT.fftfreq(5, 0.1)
    assert_array Rumo::DFloat, [0, 0.25, -0.5, -0.25], FFT.fftfreq(4)
    assert_array Rumo::DFloat, [0, 2, 4], FFT.rfftfreq(5, d: 0.1r)
    assert_array Rumo::DFloat, [0], FFT.fftfreq(1)
  end

  def test_shifts
    x = Rumo::Int32.new(2, 3).seq

    assert_array Rumo::Int32, [[5, 3, 4], [2, 0, 1]], FFT.fftshift(x)
    assert_array Rumo::Int32, [[1, 2, 0], [4, 5, 3]], FFT.ifftshift(x, axes: -1)
    assert_equal x, FFT.ifftshift(FFT.fftshift(x, axes: [0, 1]))
  end

  def test_refusals
    x = Rumo::DFloat.ones(2, 3)

    assert_refusals ArgumentError => [-> { FFT.fft(x, n: 0) }, -> { FFT.fft(x, n: -1) }, -> { FFT.fft([]) },
                                      -> { FFT.irfft([1]) }, -> { FFT.fft(x, norm: :none) }, -> { FFT.fftfreq(0) },
                                      -> { FFT.fft2(x, shape: [4]) }, -> { FFT.fftn(x, shape: [2, -2]) },
                                      -> { FFT.rfftn(x, axes: []) }],
                    DimensionError => [-> { FFT.fft(x, axis: 2) }, -> { FFT.fft2([1, 2]) }, -> { FFT.fft(1) },
                                       -> { FFT.fftshift(x, axes: 2) }],
                    TypeError => [-> { FFT.rfft([1i]) }, -> { FFT.fft("1") }, -> { FFT.fftfreq(2.0) }],
                    ZeroDivisionError => [-> { FFT.rfftfreq(4, 0) }]
  end

  private

  # The forward transform at some frequencies.
  def sums(x, bins)
    places = Rumo::Int64.new(x.size).seq
    turns = Rumo::DFloat.cast(Rumo::Int64.cast(bins.to_a).expand_dims(1) * places % x.size) / x.size
    (Rumo::NMath.exp(turns * (-2i * Math::PI)) * x).sum(axis: 1, keepdims: true).reshape(bins.size)
  end
end
