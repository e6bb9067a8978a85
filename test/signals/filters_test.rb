# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/signals"

# Sliding windows, convolution and recursive filters.
class FiltersTest < RumoTest
  include Signals

  def test_windows_of_every_layout
    each_sample([Rumo::Int16, Rumo::DComplex], [5, 7]) do |array, _|
      windows = array.sliding_window([2, 3], step: [1, 2])

      assert_equal [4, 3, 2, 3], windows.shape
      [0, 1, 2, 3].product([0, 2, 4]) do |top, left|
        assert_equal array[top..(top + 1), left..(left + 2)], windows[top, left / 2, false]
      end
    end
  end

  def test_a_window_is_a_live_view_that_cannot_be_written
    base = Rumo::Int32[[1, 2, 3], [4, 5, 6]]
    windows = base.sliding_window(2, axis: 0)
    base[1, 2] = 9

    assert_equal [[[1, 4], [2, 5], [3, 9]]], windows.to_a
    [windows, windows[0, false], windows.transpose].each { |view| assert_raises(RuntimeError) { view.fill(0) } }
    assert_equal [[1, 2, 3], [4, 5, 9]], base.to_a
  end

  def test_modes
    signal = Rumo::Int32[1, 2, 3, 4]
    { full: [1, 12, 123, 234, 340, 400], same: [12, 123, 234, 340], valid: [123, 234] }.each do |mode, expected|
      assert_array Rumo::Int32, expected, signal.convolve([1, 10, 100], mode:)
      assert_array Rumo::Int32, expected, Rumo::Int32[1, 10, 100].convolve(signal, mode:)
      assert_array Rumo::Int32, expected, signal.correlate([100, 10, 1], mode:)
    end
  end

  # The longer kernels go by Fourier transforms.
  def test_correlation_is_the_sum_over_each_window
    shapes = [[[300], [5]], [[6000], [3000]], [[40, 50], [3, 4]], [[90, 80], [45, 40]], [[9, 30, 3], [2, 4, 1]]]
    [Rumo::SFloat, Rumo::DFloat, Rumo::DComplex, Rumo::Int64].product(shapes) do |type, (shape, kernel_shape)|
      signal, kernel = [shape, kernel_shape].map { |lengths| noise(type, *lengths) }
      expected = (signal.sliding_window(kernel_shape) * kernel.conj).sum(axis: -kernel.ndim..-1)

      context("#{type} #{shape}") do
        assert_near expected, signal.correlate(kernel)
        assert_near expected, signal.convolve(kernel.reverse.conj, mode: :valid)
      end
    end
  end

  def test_any_view_and_any_threads
    signal = noise(Rumo::DFloat, 300, 400)
    kernel = noise(Rumo::DFloat, 3, 5)

    each_layout(signal) { |view| assert_equal signal.convolve(kernel), view.convolve(kernel) }
    assert_same_on_any_threads { signal.convolve(kernel, mode: :same) }
  end

  def test_integers_are_exact_and_literals_keep_their_fractions
    large = Rumo::Int64.new(3000).fill((2**40) + 1)

    assert_equal 3000 * ((2**40) + 1) * 1001, large.convolve(Rumo::Int64.new(3000).fill(1001))[2999]
    assert_array Rumo::DFloat, [1.5], Rumo::UInt8[1, 2].convolve([0.5, 0.5], mode: :valid)
    assert_array Rumo::SFloat, [1.5], Rumo::SFloat[1, 2].convolve([0.5, 0.5], mode: :valid)
    assert_array Rumo::Int64, [1, 2, 1], Rumo::Bit[1, 1].convolve(Rumo::Bit[1, 1])
  end

  def test_nan_reaches_only_the_results_that_it_is_in
    [5, 4000].each do |taps|
      signal = Rumo::DFloat.ones(20_000).tap { |ones| ones[10_000] = NAN }

      assert_equal taps, signal.convolve(Rumo::DFloat.ones(taps)).isnan.count_true
    end
  end

  def test_a_recursive_filter_meets_its_difference_equation
    [Rumo::DFloat, Rumo::DComplex].product((1..7).to_a) do |type, terms|
      x = noise(type, 500)
      b = [0.5, -1, 2]
      a = Array.new(terms) { |delay| 2.0 / (3**delay) }

      assert_near x.convolve(b)[...500], x.lfilter(b, a).convolve(a)[...500]
    end
  end

  def test_a_filter_goes_on_from_its_state_along_any_axis
    x = noise(Rumo::DFloat, 60, 3)
    [[1, -0.5, 0.1], [1]].each do |a|
      head, state = x[...25, true].lfilter([1, 2, 3], a, axis: 0, zi: Rumo::DFloat.zeros(2, 3))
      tail, = x[25.., true].lfilter([1, 2, 3], a, axis: 0, zi: state)

      assert_near x.transpose.lfilter([1, 2, 3], a).transpose, head.concatenate(tail)
    end
  end

  def test_refusals
    grid = Rumo::DFloat.ones(3, 3)

    assert_refusals(
      ArgumentError => [-> { grid.sliding_window(2) }, -> { grid.sliding_window([4, 1]) },
                        -> { grid.sliding_window([1, 1], step: 0) }, -> { grid.convolve(grid, mode: :wrap) },
                        -> { grid.lfilter([1], [0, 1]) }],
      ShapeError => [-> { grid.convolve([1, 2]) }, -> { grid.correlate(Rumo::DFloat.ones(1, 4)) },
                     -> { grid.convolve(Rumo::DFloat.ones(0, 1)) }, -> { grid.lfilter([1], [1, 1], zi: [1, 2]) }]
    )
  end
end
