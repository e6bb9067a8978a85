# frozen_string_literal: true

require_relative "support/safety_test_case"

# What `Rumo.scope` frees, and what outlives it.
class ScopeTest < SafetyTestCase
  def test_an_array_that_is_left_behind_names_its_scope_at_every_use
    left = nil
    line = __LINE__ + 1
    total = Rumo.scope { (left = ramp).sum }
    uses = [-> { left.sum }, -> { left + 1 }, -> { left[0] }, -> { left[0] = 1 }, -> { left.fill(1) }, -> { left.dup },
            -> { left.store(ramp) }, -> { left[1..].to_a }, -> { left.compute }, -> { Marshal.dump(left) }]

    assert_equal 1_999_000, total
    uses.each do |use|
      assert_includes assert_raises(RuntimeError, &use).message, "the Rumo.scope at #{__FILE__}:#{line}:"
    end
    assert_equal "Rumo::DFloat#shape=[2000](freed)", left.inspect
  end

  def test_every_way_of_making_an_array_counts
    source = ramp
    made = nil
    Rumo.scope do
      made = [source + 1, source.dup, source.clone, source.reshape(2, true), source.sort, source > 3,
              Rumo::Int8[1], Rumo::RObject[1], Marshal.load(Marshal.dump(source)), Class.new(Rumo::Int8).zeros(2)]
      nil
    end

    made.each { |array| assert_freed array }
    assert_equal ramp, source
  end

  def test_what_is_returned_survives_at_any_depth
    result = Rumo.scope { { one: ramp, ramp => [[ramp], { deep: ramp }] }.tap { |hash| hash[:again] = hash } }
    list = result.values[1]

    [result[:one], result.keys[1], list[0][0], list[1][:deep]].each { |array| assert_equal ramp, array }
  end

  def test_views_pending_results_and_copies_outlive_what_they_read
    view, pending, copy, shares = Rumo.scope do
      [ramp[1..][1..], (ramp * 2) + ramp, ramp.dup, ramp.reshape(2, true).softmax(axis: 1)]
    end
    Rumo.scope { Array.new(50) { Rumo::DFloat.ones(2000) }.size }

    assert_equal [ramp[2..], ramp * 3, ramp], [view, pending, copy]
    assert_close 2, shares.sum
  end

  def test_older_arrays_and_their_views_are_left_alone
    older = ramp
    view = nil
    Rumo.scope { (view = older[1..]).store(ramp[1..] * 2).sum }

    assert_equal [3_998_000] * 2, [older.sum, view.sum]
  end

  def test_an_inner_scope_hands_its_result_to_the_outer_one
    inner = kept = nil
    Rumo.scope do
      inner = Rumo.scope { (kept = ramp[1..].keep) * 2 }

      assert_equal 3_998_000, inner.sum
    end

    assert_freed inner
    assert_equal 1_999_000, kept.sum
  end

  def test_an_exception_frees_and_closes_the_scope
    left = nil
    assert_raises(ZeroDivisionError) { Rumo.scope { (left = ramp).size / 0 } }
    later = ramp
    Rumo.scope { nil }

    assert_freed left
    assert_equal 1_999_000, later.sum
  end

  def test_the_value_of_a_jump_survives
    assert_equal ramp, catch(:done) { Rumo.scope { throw :done, ramp } }
    assert_equal(ramp, Rumo.scope { break ramp })
    assert_equal ramp, -> { Rumo.scope { return ramp } }.call
  end

  def test_other_fibers_and_threads_are_not_in_the_scope
    made = []
    Rumo.scope do
      variables = Thread.current.keys.to_h { |key| [key, Thread.current[key]] }
      made << Fiber.new { ramp }.resume
      made << Thread.new { variables.each { |key, value| Thread.current[key] = value } && ramp }.value
      nil
    end

    assert_equal [ramp, ramp], made
  end

  def test_a_suspended_scope_takes_nothing_from_its_caller
    fiber = Fiber.new { Rumo.scope { Fiber.yield } }
    fiber.resume
    outside = ramp
    fiber.resume

    assert_equal 1_999_000, outside.sum
  end

  def test_scoped_steps_need_no_collector
    require_linux
    isolated do
      GC.disable

      assert_operator peak_growth { 100.times { Rumo.scope { Rumo::DFloat.ones(1_000_000).sum } } }, :<, 40 * MEGABYTE
    end
  end

  def test_a_long_scope_does_not_hold_its_garbage
    require_linux
    isolated do
      Rumo.memory_allowance = 100 * MEGABYTE

      assert_operator peak_growth { Rumo.scope { 100.times { Rumo::DFloat.ones(1_000_000) } } }, :<, 200 * MEGABYTE
    end
  end

  def test_it_needs_a_block
    assert_match(/needs a block/, assert_raises(ArgumentError) { Rumo.scope }.message)
  end

  private

  def ramp = Rumo::DFloat.new(2000).seq
  def assert_freed(array) = assert_match(/was freed/, assert_raises(RuntimeError) { array.to_a }.message)
end
