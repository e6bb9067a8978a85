# frozen_string_literal: true

require "rumo/numo"
require "probe"
require "tmpdir"
require_relative "../test_helper"

# Headers and addresses, as a C extension sees them.
class PointerCases < RumoTest
  Probe = Numo::Probe
  DFloat = Numo::DFloat
  LARGE = 1_000_000

  def test_the_header_describes_every_type_and_layout
    each_sample(TYPES, [2, 3]) { |array| assert_equal [[2, 3], 6, array.contiguous?], Probe.header(array) }
    assert_equal [[], 1, true], Probe.header(DFloat.cast(1))
    assert_equal [[1, 2, 1, 3, 1], 6, true], Probe.header(DFloat.zeros(6).reshape!(1, 2, 1, 3, 1))
  end

  def test_the_fields_of_a_view_lead_to_its_elements
    each_sample([DFloat], [2, 3, 4]) do |array, cells|
      assert_equal cells, Array.new(array.size) { |position| Probe.by_fields(array, position) }
    end
  end

  def test_a_contiguous_view_needs_no_offset
    row = DFloat.new(3, 2).seq[2, true]

    assert_equal [0, 4.0], [Probe.offset(row), Probe.peek(Probe.for_read(row))]
  end

  def test_the_offset_leads_to_the_first_element_of_a_strided_view
    view = DFloat.new(6).seq.reverse

    assert_in_delta 5.0, Probe.peek(Probe.for_read(view))
  end

  def test_new_arrays_are_allocated_by_asking_to_write
    array = Probe.new_matrix(DFloat, 2, 2)
    assert_raises(RuntimeError) { Probe.for_read(array) }
    assert_raises(RuntimeError) { Probe.for_update(array) }
    Probe.poke(Probe.for_write(array) + 8, 7)

    assert_array DFloat, [[0, 7], [0, 0]], array
  end

  def test_copies_and_likenesses
    columns = DFloat[[1, 2], [3, 4]].transpose
    likenesses = [Numo::Int8, nil].map { |type| Probe.new_like(type, columns) }

    assert_equal([[Numo::Int8, [2, 2]], [DFloat, [2, 2]]], likenesses.map { |array| [array.class, array.shape] })
    assert_array DFloat, [[1, 3], [2, 4]], Probe.copy(columns)
    assert_predicate Probe.copy(columns), :contiguous?
  end

  def test_an_address_finishes_pending_work
    pending = (DFloat.ones(LARGE) * 2) + 1

    assert_in_delta 3.0, Probe.peek(Probe.for_read(pending))
  end

  def test_a_write_through_any_address_changes_no_other_result
    %i[for_read for_write for_update].each do |access|
      array = DFloat.ones(LARGE)
      results = [array + 1, array.dup]
      address = Probe.public_send(access, array)
      results << (array + 2) << array.dup
      Probe.poke(address, 100)

      assert_equal([100, 2, 1, 3, 1], [array, *results].map { |result| result[0] })
    end
  end

  def test_an_address_follows_writes_from_ruby
    array = DFloat.zeros(LARGE)
    address = Probe.for_read(array)
    array.store(array + 5)

    assert_equal [5.0, address], [Probe.peek(address), Probe.for_read(array)]
  end

  def test_an_address_outlives_the_view_that_gave_it
    array = DFloat.zeros(LARGE)
    address = Thread.new { Probe.for_write(array[1..]) }.value
    GC.start
    result = array + 1
    Probe.poke(address, 9)

    assert_equal [9, 1], [array[1], result[1]]
  end

  def test_an_address_survives_free
    array = DFloat.new(LARGE).fill(4)
    address = Probe.for_read(array)
    array.free
    others = Array.new(4) { DFloat.new(LARGE).fill(8) }
    Probe.poke(address + 8, 0)

    assert_equal [4.0, [8.0]], [Probe.peek(address), others.map(&:min).uniq]
    assert_raises(RuntimeError) { Probe.for_read(array) }
  end

  def test_frozen_and_mapped_arrays_can_only_be_read
    Dir.mktmpdir do |folder|
      Rumo.save_npy(path = File.join(folder, "table.npy"), DFloat[[1, 2], [3, 4]])
      [DFloat[[1, 2], [3, 4]].freeze, Rumo.load_npy(path, mmap: true)].each do |array|
        assert_equal [1.0, 3.0], [Probe.peek(Probe.for_read(array)), Probe.by_fields(array.transpose, 1)]
        assert_raises(RuntimeError) { Probe.for_write(array) }
        assert_raises(RuntimeError) { Probe.for_update(array[1, true]) }
      end
    end
  end

  def test_refusals
    assert_match(/Bit/, assert_raises(TypeError) { Probe.for_read(Numo::Bit[1, 0]) }.message)
    assert_match(/nary_debug_info/, assert_raises(NotImplementedError) { Probe.debug_info(DFloat[1]) }.message)
    assert_refusals(
      TypeError => [-> { Probe.header([1]) }, -> { Probe.for_read(nil) }, -> { Probe.new_matrix(String, 1, 1) }],
      RangeError => [-> { Probe.new_matrix(DFloat, 2**40, 2**40) }]
    )
  end
end
