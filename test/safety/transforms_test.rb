# frozen_string_literal: true

require_relative "support/safety_test_case"

# Fourier transforms keep the guarantees, although they plan ahead and run on another crate.
class TransformsTest < SafetyTestCase
  def test_timeout_stops_planning_and_transforming
    isolated do
      [[4_000_037], [2**22], [2048, 2048]].each do |shape|
        ones = Rumo::SFloat.ones(*shape)

        assert_raises(Timeout::Error) { Timeout.timeout(0.02) { loop { Rumo::FFT.fftn(ones) } } }
      end
      assert_close 40_009, Rumo::FFT.fft(Rumo::DFloat.ones(40_009))[0]
    end
  end

  def test_running_out_of_memory_raises
    require_linux
    isolated do
      ones = Rumo::DComplex.ones(2_000_003)
      Rumo.threads = 1
      limit_growth_to 80 * MEGABYTE

      assert_runs_out_of_memory { Rumo::FFT.fft(ones) }
      assert_raises(NoMemoryError) { Rumo::FFT.fft([1], n: 2**40) }
      assert_array Rumo::DComplex, [3, -1], Rumo::FFT.fft([1, 2])
    end
  end

  def test_plans_are_kept_within_a_bound
    require_linux
    isolated do
      Rumo.memory_allowance = 16 * MEGABYTE
      # Together, these plans would take 250 MB.
      growth = peak_growth { 50.times { |more| Rumo::FFT.dct([1], n: 160_000 + (80 * more), type: 4).free } }

      assert_operator growth, :<, 160 * MEGABYTE
    end
  end

  def test_a_forked_child_and_other_threads_get_the_same_results
    x = Rumo::DFloat.new(100_003).seq
    expected = Rumo::FFT.rfft(x)

    isolated { assert_equal expected, Rumo::FFT.rfft(x) }
    assert_equal [expected] * 4, Array.new(4) { Thread.new { Rumo::FFT.rfft(x) } }.map(&:value)
  end
end
