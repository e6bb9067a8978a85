# frozen_string_literal: true

require_relative "../test_helper"

class RunningExtremesTest < RumoTest
  def test_along_each_axis
    each_sample([*REALS, Rumo::RObject], [3, 5]) do |array, cells|
      rows = cells.each_slice(5).to_a

      assert_array array.class, rows.map { running(_1, :max) }, array.cummax(axis: 1)
      assert_array array.class, rows.transpose.map { running(_1, :min) }.transpose, array.cummin(axis: 0)
      assert_cells running(cells, :max), array.cummax, shape: [3, 5]
    end
  end

  def test_a_lane_that_threads_share
    walk = Rumo::RandomGenerator.new(1).normal(400_000).cumsum

    assert_equal running(walk.to_a, :max), walk.cummax.to_a
    assert_equal running(Rumo::Int32.cast(walk).to_a, :min), Rumo::Int32.cast(walk).cummin.to_a
  end

  def test_nan_is_skipped_unless_it_is_to_propagate
    each_type([Rumo::HFloat, *FLOATS, Rumo::RObject]) do |type|
      assert_cells [NAN, 2, 2, 3], type[NAN, 2, NAN, 3].cummax
      assert_cells [3, 2, NAN, NAN], type[3, 2, NAN, 1].cummin(nan: true)
    end
  end

  def test_the_ends_of_a_type_are_exact
    each_type(INTEGERS) do |type|
      assert_cells [type::MIN, type::MAX - 1, type::MAX], type[type::MIN, type::MAX - 1, type::MAX].cummax
    end
  end

  private

  def running(lane, extreme)
    best = lane.first
    lane.map { |value| best = [best, value].public_send(extreme) }
  end
end
