# frozen_string_literal: true

require_relative "support/safety_test_case"

# Long calls stop when they are told to. Each call here would take minutes, or is repeated without end.
class InterruptTest < SafetyTestCase
  def test_timeout_stops_every_kind_of_long_call
    isolated do
      long_calls.each do |name, call|
        assert_raises(Timeout::Error, name.to_s) { Timeout.timeout(0.04, &call) }
      end
      assert_threads_work
    end
  end

  def test_a_signal_stops_a_long_call
    isolated do
      armed = false
      trap(:INT) { armed ? (armed = false) || raise(Interrupt) : nil }
      product = endless_product
      with_signals(:INT) { assert_raises(Interrupt) { (armed = true) && product.sum } }
      assert_threads_work
    end
  end

  def test_a_killed_thread_runs_its_ensure_clause
    isolated do
      cleaned = false
      thread = started do
        endless_product.sum
      ensure
        cleaned = true
      end
      thread.kill.join

      assert cleaned
      assert_threads_work
    end
  end

  def test_a_handler_that_returns_lets_the_call_go_on_and_may_compute
    isolated do
      Rumo.fusion = true
      handled = []
      trap(:USR1) { handled << Rumo::Int32.ones(300_000).sum if handled.size < 5 }
      with_signals(:USR1) do
        assert_equal 1e8, (Rumo::DFloat.ones(1000, 1) * Rumo::DFloat.ones(100_000)).sum while handled.size < 5
      end

      assert_equal [300_000], handled.uniq
    end
  end

  def test_a_masked_interrupt_waits_for_the_end_of_the_call
    isolated do
      Rumo.fusion = true
      sum = nil
      assert_raises(IOError) do
        Thread.handle_interrupt(IOError => :never) do
          Thread.current.raise(IOError)
          sum = (Rumo::DFloat.ones(2000, 1) * Rumo::DFloat.ones(100_000)).sum
        end
      end
      assert_equal 2e8, sum
    end
  end

  def test_an_interrupted_result_can_still_be_read_and_nothing_leaks
    require_linux
    isolated do
      Rumo.fusion = true
      angles = Rumo::DFloat.new(2_000_000).seq
      growth = peak_growth do
        10.times { stop_soon { Rumo::NMath.sin(angles).compute.free } }
      end
      costly = 8.times.inject(angles) { |array, _| Rumo::NMath.sin(array) }
      stop_soon { costly.compute }

      assert_close 8.times.inject(1_999_999) { |angle, _| Math.sin(angle) }, costly[-1]
      assert_operator growth, :<, 100 * MEGABYTE
    end
  end

  private

  def stop_soon(&)
    Timeout.timeout(0.001, &)
  rescue Timeout::Error
    nil
  end

  def long_calls
    square = Rumo::Int64.zeros(1, 1)[[0] * 2500, [0] * 2500]
    noise = Rumo::DFloat.new(2_000_000).rand
    lists = 40.times.inject([[1], [2]]) { |(one, other), _| [[one, other], [other, one]] }
    { reduction: proc { endless_product.var }, position: proc { endless_product.argmax(axis: 0) },
      comparison: proc { endless_product == endless_product.abs }, store: proc { endless_view(Rumo::Int8).fill(1) },
      objects: proc { endless_view(Rumo::RObject).fill(1) }, blocks: proc { endless_view(Rumo::Bit).each(&:itself) },
      product: proc { loop { square.dot(square) } }, sort: proc { loop { noise.sort_index } },
      literal: proc { Rumo::Int8.cast(lists) } }
  end
end
