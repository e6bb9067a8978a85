# frozen_string_literal: true

require "objspace"
require_relative "support/safety_test_case"

# Memory is known to the collector, is given back, and may run out without harm.
class MemoryTest < SafetyTestCase
  def test_memsize_counts_elements_once
    array = Rumo::DFloat.zeros(100_000)

    assert_in_delta 800_000, ObjectSpace.memsize_of(array), 1000
    assert_operator ObjectSpace.memsize_of(array[1..]), :<, 1000
    assert_operator ObjectSpace.memsize_of(array[Rumo::Int32.zeros(1000)]), :>, 8000
    assert_operator ObjectSpace.memsize_of(array.free), :<, 1000
  end

  def test_thousands_of_large_temporaries_take_little_memory
    assert_flat(400) do
      ones = Rumo::DFloat.ones(1_000_000)
      [true, false].each do |fusion|
        Rumo.fusion = fusion

        assert_equal 1001, 1000.times.inject(ones) { |sum, _| sum + ones }[-1]
      end
    end
  end

  def test_pending_results_do_not_pile_up_their_inputs
    assert_flat(400) do
      assert_equal 200, 200.times.inject(0) { |sum, _| Rumo::DFloat.ones(1_000_000) + sum }[0]
    end
  end

  def test_abandoned_enumerators_let_go_of_their_arrays
    assert_flat(400) { 100.times { assert_equal 1, Rumo::DFloat.ones(1_000_000).each.next } }
  end

  def test_an_idle_process_gives_its_memory_back
    require_linux
    isolated do
      arrays = Array.new(12) { Rumo::DFloat.ones(1_000_000) }
      full = memory("VmRSS")
      arrays.each(&:free)
      wait_until { memory("VmRSS") < full - (80 * MEGABYTE) }

      assert_threads_work
    end
  end

  def test_temporaries_beside_a_large_heap_stay_within_the_allowance
    require_linux
    isolated do
      heap = Array.new(500_000) { |number| "object #{number}" }
      Rumo.memory_allowance = 96 * MEGABYTE
      growth = peak_growth { [600, 50_000, 3000, 400_000].each { |size| churn(size, 400 * MEGABYTE) } }

      assert_operator growth, :<, 120 * MEGABYTE, "the C library may hold some more, beside #{heap.size} objects"
    end
  end

  def test_the_smallest_arrays_count_towards_the_allowance
    require_linux
    isolated do
      Array.new(1_000_000) { Object.new }.clear
      GC.start
      Rumo.memory_allowance = 32 * MEGABYTE

      assert_operator peak_growth { churn(2, 8 * MEGABYTE) }, :<, Rumo.memory_allowance
    end
  end

  def test_results_that_grow_old_before_they_die_are_freed_too
    require_linux
    isolated do
      Rumo.memory_allowance = 64 * MEGABYTE
      latest = []
      growth = peak_growth { 600.times { |step| latest[step % 20] = Rumo::DFloat.ones(125_000) } }

      assert_operator growth, :<, 100 * MEGABYTE, "20 MB are in use"
    end
  end

  def test_other_ractors_free_their_temporaries
    assert_flat(400) do
      Warning[:experimental] = false

      assert_equal 200, value_of(Ractor.new { 200.times { Rumo::DFloat.ones(1_000_000) } })
    end
  end

  def test_early_collections_respect_a_disabled_collector
    isolated do
      array = Rumo::DFloat.ones(2000)
      GC.disable
      collections = GC.count
      2000.times { array + array }

      assert_equal collections, GC.count
      assert GC.enable, "the collector was turned on again"
    end
  end

  def test_early_collections_do_not_call_a_replaced_gc_start
    isolated do
      array = Rumo::DFloat.ones(2000)
      GC.singleton_class.prepend(Module.new { def start = raise("GC.start was called") })

      assert_equal 4000 * 2000, Array.new(2000) { (array + array).sum }.sum
    end
  end

  # `Process.daemon` forks too.
  def test_a_child_that_never_uses_the_pool_does_not_keep_it
    require_linux
    isolated do
      before = memory("VmRSS")
      Array.new(8) { Rumo::DFloat.ones(3_000_000) }.each(&:free)

      isolated { assert_operator memory("VmRSS") - before, :<, 50 * MEGABYTE }
    end
  end

  def test_an_impossible_allocation_raises
    assert_refusals NoMemoryError => [-> { Rumo::DFloat.zeros(2**55) }, -> { endless_view(Rumo::DFloat).dup },
                                      -> { endless_view(Rumo::Int8).flatten }, -> { endless_view(Rumo::Int8).sort },
                                      -> { endless_view(Rumo::RObject).sum }, -> { endless_view(Rumo::Int8).cumsum }]
  end

  def test_work_goes_on_after_the_address_space_ran_out
    require_linux
    isolated do
      Rumo.threads = 3
      kept = [Rumo::DFloat.zeros(100_000_000)]
      limit_growth_to 300 * MEGABYTE
      assert_raises(NoMemoryError) { loop { kept << Rumo::DFloat.zeros(4_000_000) } }
      assert_raises(NoMemoryError) { kept.first.sort }
      kept.clear

      assert_equal 4_000_000, Rumo::DFloat.ones(4_000_000).sort.sum
    end
  end

  def test_positions_beyond_32_bits
    skip "needs 5 GB: set RUMO_TEST_HUGE=1" unless ENV["RUMO_TEST_HUGE"]
    far = (2**32) + 5
    array = Rumo::Int8.ones(far + 3)
    array[far] = 7

    assert_equal [7, 7, [1, 7]], [array[-3], array[[far]][0], array[(far - 1)..far].to_a]
    assert_equal [far + 9, far, far, 2], [array.sum, array.argmax, array.max_index, array.reverse.argmax]
    assert_equal far + 2, array.eq(1).count_true
    assert_array Rumo::Int64, [0, far], array.reshape!(2, true).max_index(axis: 1)
  end

  private

  def churn(size, bytes)
    ones = Rumo::DFloat.ones(size)
    (bytes / ones.byte_size).times { (ones + ones).compute }
  end

  def assert_flat(megabytes, &)
    require_linux
    isolated { assert_operator peak_growth(&), :<, megabytes * MEGABYTE }
  end
end
