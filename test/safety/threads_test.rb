# frozen_string_literal: true

require_relative "support/safety_test_case"

# Ruby's threads, `fork` and Ractors.
class ThreadsTest < SafetyTestCase
  SIZE = 400_000
  TOTAL = SIZE * (SIZE - 1) / 2

  def test_many_threads_compute_at_once
    isolated do
      shared = Rumo::DFloat.new(SIZE).seq * 2
      threads = Array.new(8) do |number|
        Thread.new { Array.new(5) { (Rumo.threads = 1 + number) && ((shared + number).sum - (number * SIZE)) } }
      end

      assert_equal [2.0 * TOTAL], threads.flat_map(&:value).uniq
    end
  end

  def test_a_short_call_does_not_wait_for_the_long_call_of_another_thread
    isolated do
      Rumo.threads = 3
      busy = started { endless_product.sum }

      assert_threads_work
      assert_predicate busy, :alive?
    end
  end

  def test_operands_may_be_changed_while_another_thread_works_on_them
    changes = [:free.to_proc, :freeze.to_proc, ->(a) { a.reshape!(2, true) }, ->(a) { a.send(:initialize, 1) },
               ->(a) { a.fill(1) }, ->(a) { a[0..9] = 0 }]
    isolated do
      changes.each do |change|
        values, indices, mask = operands = [Rumo::DFloat, Rumo::Int32, Rumo::Bit].map { |type| type.ones(SIZE) }
        product = with_settings(fusion: true) { values[indices][:new, true] * values[mask][true, :new] }
        worker = started { product.sum }
        operands.each(&change)
        GC.start

        assert_nil worker.join(0.02)
        worker.kill.join
      end
      assert_threads_work
    end
  end

  def test_indices_and_masks_that_change_during_a_call_never_lead_outside
    isolated do
      indices = Rumo::Int32.zeros(10 * SIZE)
      mask = Rumo::Bit.zeros(10 * SIZE)
      sevens = Rumo::Int8.new(10 * SIZE).fill(7)
      # A signal handler runs in the middle of a call, as another thread would.
      flips = allowed = 0
      trap(:USR1) { [indices[1..].fill((flips += 1).odd? ? 2**30 : 1), mask[1..].fill(flips % 2)] if flips < allowed }
      with_signals(:USR1) do
        while (allowed = flips + 1) <= 12
          assert_empty [indices, mask].flat_map { |subscript| extremes_at(sevens, subscript) } - [7]
        end
      end
    end
  end

  def test_a_child_computes_on_threads_before_during_and_after_threaded_work
    isolated do
      Rumo.threads = 3
      pending = Rumo::DFloat.new(SIZE).seq + 1
      isolated { assert_threads_work }
      busy = started { endless_product.sum }
      isolated do
        assert_equal TOTAL + SIZE, pending.sum
        isolated { assert_threads_work }
        assert_operator Dir.children("/proc/self/task").size, :>=, 3 if File.exist?("/proc/self/task")
      end
      busy.kill.join
      isolated { assert_threads_work }
    end
  end

  def test_a_child_can_write_what_a_thread_of_its_parent_was_writing
    isolated do
      cell = Rumo::DFloat.zeros(1, 1)
      started { cell[[0] * SIZE, [0] * SIZE] = 1 }
      isolated do
        doubled = cell.fill(2) * Rumo::DFloat.ones(SIZE)
        cell.fill(3)

        assert_equal 2 * SIZE, doubled.sum
      end
    end
  end

  def test_a_child_can_read_what_a_ractor_of_its_parent_was_reading
    skip "before Ruby 4.0, a child can inherit the interpreter's own lock from a Ractor" if RUBY_VERSION.to_i < 4

    isolated do
      Warning[:experimental] = false
      shared = Ractor.make_shareable(Rumo::DFloat.new(60).seq)
      Ractor.new(shared) { |array| loop { array[3] + array[4] } }
      children = Array.new(40) { fork { exit!(shared[7].to_i) } }

      assert_equal [7], children.map { |pid| Process.wait2(pid).last.exitstatus }.uniq
    end
  end

  def test_only_what_can_never_change_is_shareable
    array = Rumo::DFloat.ones(SIZE)

    assert Ractor.shareable?(array.dup.freeze)
    assert Ractor.shareable?(array.abs.freeze)
    refute Ractor.shareable?(array)
    refute Ractor.shareable?(array[1..].freeze)
    refute Ractor.shareable?(Rumo::RObject[1].freeze)

    sibling = array.reverse
    Ractor.make_shareable(array[1..])
    assert_raises(RuntimeError) { sibling[0] = 2 }
  end

  def test_ractors_share_a_pending_result_while_its_source_is_overwritten
    isolated do
      Warning[:experimental] = false
      source = Rumo::DFloat.new(SIZE).seq
      shared = Ractor.make_shareable(source * 2)
      ractors = Array.new(3) do
        Ractor.new(shared) { |array| Array.new(10) { (array + 1).reverse.sort.sum + array.tile(1)[0] }.uniq }
      end
      20.times { source[1..] = 0 }

      assert_equal([[(2.0 * TOTAL) + SIZE]] * 3, ractors.map { value_of(_1) })
    end
  end

  def test_ractors_combine_the_same_small_arrays_in_either_order
    isolated do
      Warning[:experimental] = false
      pair = Ractor.make_shareable([Rumo::DFloat[[1, 2], [3, 4]], Rumo::DFloat[[1, 0], [0, 1]]])
      ractors = [pair, pair.reverse.freeze].map do |operands|
        Ractor.new(*operands) { |left, right| Array.new(20_000) { (left + right).sum + left.dot(right).sum }.uniq }
      end

      assert_equal([[22.0]] * 2, ractors.map { value_of(_1) })
    end
  end

  def test_ractors_that_make_much_garbage_leave_the_collector_on
    isolated do
      Warning[:experimental] = false
      churn = -> { Ractor.new { 100.times.sum { |size| Rumo::Int8.zeros((4 + (size % 9)) * MEGABYTE).size } } }
      ractors = Array.new(2) { churn.call }
      100.times { Rumo::Int8.zeros(5 * MEGABYTE) }
      ractors.each { value_of(_1) }

      refute GC.enable, "the collector was off"
    end
  end

  private

  def extremes_at(array, subscript)
    picked = array[subscript]
    picked.empty? ? [] : picked.minmax
  rescue IndexError
    []
  end
end
