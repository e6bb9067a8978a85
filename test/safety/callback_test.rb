# frozen_string_literal: true

require_relative "support/safety_test_case"

# Ruby code that runs in the middle of a call may raise, throw, recurse, collect garbage or change the array.
class CallbackTest < SafetyTestCase
  # Runs its block whenever it is converted or computed with, and then acts as 1.
  class Hook < Numeric
    def initialize(&action)
      super()
      @action = action
    end

    %i[to_int to_i + - * abs].each { |name| define_method(name) { |*| @action.call.then { 1 } } }
    def coerce(other) = [other, to_int]
    def to_f = Float(to_int)
    def inspect = to_int.to_s
  end

  CALLS = {
    store: ->(array, hook) { array.store([[5, 5, 5], [5, 5, hook]]) },
    operand: ->(array, hook) { array.inplace + [1, 1, hook] },
    subscript: ->(array, hook) { array[true, [0, hook]] = 5 },
    map: ->(array, hook) { array.inplace.map { |cell| cell == 4 ? hook.to_int : 5 } },
    each: ->(array, hook) { array.each_with_index { |_cell, _row| hook.to_int } },
    elements: ->(array, hook) { array.store(Rumo::RObject[1, 1, hook] * array) }
  }.freeze

  CHANGES = [:free.to_proc, :freeze.to_proc, ->(array) { array.send(:initialize, 1) }, ->(array) { array.reshape!(6) },
             ->(array) { array.marshal_load(array.class.ones(500).marshal_dump) }].freeze

  def test_raising_and_throwing_leave_the_array_as_it_was
    [Rumo::DFloat, Rumo::Int32, Rumo::RObject].product(CALLS.to_a) do |type, (name, call)|
      next if type == Rumo::RObject && name == :store

      context("#{type} #{name}") do
        array = type.new(2, 3).seq

        assert_raises(IOError) { call.call(array, Hook.new { raise IOError }) }
        assert_throws(:out) { call.call(array, Hook.new { throw :out }) }
        assert_cells [*0..5], array
      end
    end
  end

  def test_a_throw_is_never_swallowed
    array = Rumo::DFloat.ones(3)
    [->(hook) { array.sum(axis: hook) }, ->(hook) { Rumo::NMath.derivative(hook, 1) },
     ->(hook) { array.searchsorted(1, side: hook) }, ->(hook) { array[[hook].each] },
     ->(hook) { array.marshal_load([hook, [1], 0, ""]) }, ->(hook) { array.sum(hook => 1) },
     ->(hook) { Rumo::UInt8.from_binary("a", [hook]) }].each do |call|
      assert_throws(:out) { call.call(Hook.new { throw :out }) }
    end
  end

  def test_a_throw_from_any_conversion_of_a_bound_gets_out
    conversions = 0
    Rumo::Int32.linspace(0, Hook.new { conversions += 1 }, 3)

    conversions.times do |spared|
      assert_throws(:out) { Rumo::Int32.linspace(0, Hook.new { throw :out if (spared -= 1).negative? }, 3) }
    end
  end

  def test_changing_the_array_leaves_it_sound
    isolated do
      [Rumo::DFloat, Rumo::RObject].product(CALLS.values, CHANGES) do |type, call, change|
        array = type.new(2, 3).seq(2**70)
        tolerating { call.call(array, Hook.new { change.call(array).tap { GC.start(full_mark: false) } }) }
        tolerating { assert_empty cells_of(array).grep_v(Numeric) }
      end
    end
  end

  def test_a_list_may_shrink_or_grow_while_it_is_read
    { :clear.to_proc => [1, 0, 0], ->(list) { list.concat([1] * 100) } => [1, 2, 3] }.each do |change, cells|
      list = [Hook.new { change.call(list) }, 2, 3]

      assert_cells cells, Rumo::DFloat.ones(3).store(list)
    end
  end

  def test_objects_survive_collection_at_every_allocation
    isolated do
      GC.stress = 1 # Minor collections only, which keeps this quick.
      words = Rumo::RObject.new(2, 2).seq.map(&:to_s)
      results = [words + words.transpose, words.reverse.dup, words[[3, 0]].cumsum, Marshal.load(Marshal.dump(words))]
      words.free
      GC.stress = false

      assert_equal([%w[00 12 21 33], %w[3 2 1 0], %w[3 30], %w[0 1 2 3]], results.map { |array| cells_of(array) })
    end
  end

  def test_objects_and_views_survive_compaction
    isolated do
      base = Rumo::RObject.new(1000).seq.map(&:to_s)
      views = [base.reverse, base.dup[(999..0).step(-1)], Rumo::Int32.new(1000).seq.reverse]
      base.send(:initialize, 1)
      GC.auto_compact = true if Compaction::SOUND
      3.times { Array.new(5000, &:to_s).then { Compaction.run } }

      views.each { |view| assert_equal 999.downto(0).map(&:to_s), view.to_a.map(&:to_s) }
      assert_equal [1], Rumo::DFloat.ones(1, 1).sum(axis: 0).to_a
    end
  end

  def test_an_array_that_holds_itself_overflows_the_stack_harmlessly
    isolated do
      array = Rumo::RObject[0, 0].map { nil }
      array.store(array.map { array })
      calls = [-> { array.inspect }, -> { array == array.dup }, -> { array + 1 }, -> { array.sum }]

      assert_same array, array.to_a.first
      calls.each { |call| in_each_kind_of_stack { assert_raises(SystemStackError, &call) } }
      assert_threads_work
    end
  end

  def test_runaway_recursion_leaves_no_lock_held
    isolated do
      Rumo.fusion_threshold = 1
      array = Rumo::DFloat.ones(300)
      descend = lambda {
        array[0..0].each do
          (8.times.inject(array) do |sum, _|
             sum + array
           end.sort.sum > 0) && descend.call
        end
      }
      5.times { in_each_kind_of_stack { assert_raises(SystemStackError, &descend) } }

      assert_equal 600, array.fill(2).sum
    end
  end

  private

  def in_each_kind_of_stack(&)
    Thread.new(&).join
    Fiber.new(&).resume
  end

  def tolerating
    yield
  rescue RuntimeError, ArgumentError, IndexError, RangeError, ShapeError => e
    refute_match(/internal error/, e.message)
  end
end
