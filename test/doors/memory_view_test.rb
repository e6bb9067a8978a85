# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/files"

# Lending memory to other extensions, and copying theirs. Fiddle plays the other extension.
class MemoryViewTest < RumoTest
  include Files

  WRITABLE = 0x01
  ROW_MAJOR = 0x1c
  COLUMN_MAJOR = 0x2c

  def setup
    super
    require "fiddle"
    require_relative "../support/exporter"
  rescue LoadError
    skip "Fiddle is not available"
  end

  def test_every_exported_type_reads_the_same_through_the_view
    each_sample(REALS + COMPLEXES, [2, 3], layouts: Layouts::NAMES.take(1)) do |whole|
      [whole, whole.transpose, whole.reverse, whole[true, (1..).step(2)]].each do |array|
        last = array[-1, -1]

        viewing(array) do |view|
          assert_equal array.shape, view.shape
          seen = view[*array.shape.map(&:pred)]
          # Ruby reads a signed byte as a C `char`, which is unsigned on Arm.
          seen = [seen].pack("c").unpack1("c") if array.is_a?(Rumo::Int8)

          assert_equal last.real? ? last : last.rect, seen
        end
        assert_same_array array, Rumo.from_memory_view(array)
      end
    end
  end

  def test_the_size_of_a_view_never_reaches_outside_the_buffer
    array = Rumo::Int16.new(10).seq
    views = [array, array.reverse, array[(1..).step(4)], array[3...3], Rumo::Int16.cast(1)]

    assert_equal([20, 2, 18, 0, 2], views.map { |part| viewing(part, &:byte_size) })
  end

  def test_a_view_sees_later_writes_and_earlier_results_do_not
    array = Rumo::DFloat.ones(1_000_000) + 1
    before = array * 2
    viewing(array) do |view|
      during = array * 3
      array.fill(7)

      assert_equal [7.0, 4.0, 6.0], [view[5], before[5], during[5]]
    end
  end

  def test_a_view_outlives_free_reshape_and_collection
    array = Rumo::Int32.new(500, 400).seq
    viewing(array) do |view|
      array.reshape!(200_000).free
      GC.start
      Array.new(4) { Rumo::Int32.zeros(200_000) }

      assert_equal [[500, 400], 199_999], [view.shape, view[499, 399]]
    end
  end

  def test_frozen_mapped_and_bit_arrays_are_read_only
    Rumo.save_npy(path("a.npy"), Rumo::Int8[1])
    mapped = Rumo.load_npy(path("a.npy"), mmap: true)
    [Rumo::Int8[1].freeze, Rumo::Int8[1].freeze.view, Rumo::Bit[1], mapped].each do |array|
      assert_equal [true, 1], viewing(array) { |view| [view.readonly?, view[0]] }
      refute Exporter.grants?(array, WRITABLE)
    end
    assert Exporter.grants?(Rumo::Int8[1], WRITABLE)
  end

  def test_a_consumer_gets_only_the_order_that_it_asks_for
    matrix = Rumo::Int8.zeros(4, 4)
    granted = [matrix, matrix.transpose, matrix[true, 0..1]].map do |array|
      [ROW_MAJOR, COLUMN_MAJOR, ROW_MAJOR | COLUMN_MAJOR].map { |flags| Exporter.grants?(array, flags) }
    end

    assert_equal [[true, false, true], [false, true, true], [false, false, false]], granted
  end

  def test_what_the_protocol_cannot_describe_is_refused
    [Rumo::RObject[1], Rumo::HFloat[1], Rumo::Int8[1, 2, 3][[2, 0, 1]], Rumo::Int8.new(3), Object.new].each do |object|
      assert_raises(ArgumentError) { Fiddle::MemoryView.new(object) }
      assert_raises(TypeError) { Rumo.from_memory_view(object) }
    end
    assert_raises(TypeError) { Rumo.from_memory_view(BasicObject.new) }
  end

  def test_import_of_each_format_and_byte_order
    { Rumo::Int8 => %w[c], Rumo::Int16 => %w[s> s!], Rumo::UInt16 => %w[n v S<], Rumo::Int32 => %w[i l>],
      Rumo::UInt32 => %w[N V I], Rumo::Int64 => %w[l! q> j], Rumo::UInt64 => %w[L!> Q J],
      Rumo::SFloat => %w[e g f], Rumo::DFloat => %w[E G d] }.each do |type, formats|
      formats.each do |format|
        assert_array type, [1, 100], import([1, 100].pack("#{format}*"), format, type::ELEMENT_BYTE_SIZE)
      end
    end
    assert_array Rumo::UInt8, [97, 98], Rumo.from_memory_view(Fiddle::Pointer["ab"])
  end

  def test_import_of_runs_and_strides
    assert_array Rumo::UInt8, [[1, 2, 3], [4, 5, 6]], import([*1..6].pack("C*"), "CC2", 3)
    assert_array Rumo::DComplex, [Complex(1, 2)], import([1, 2].pack("G*"), "|GG", 16)
    unaligned = [1, 2, 3].pack("xnxnxn")

    assert_array Rumo::UInt16, [[3, 2, 1], [3, 2, 1]],
                 import(unaligned, "n", 2, shape: [2, 3], strides: [0, -3], start: 7)
  end

  def test_an_unusable_view_is_refused_and_released
    { /one type/ => Exporter.new("x" * 8, "lf", 8), /item size/ => Exporter.new("x" * 8, "d", 4),
      /more bytes/ => Exporter.new("x", "C", 1, shape: [2**40]), /negative/ => Exporter.new("x", "C", 1, shape: [-1]),
      /pointers/ => Exporter.new("x" * 8, "C", 1, shape: [1], sub_offsets: [0]) }.each do |reason, exporter|
      assert_complaint(reason) { Rumo.from_memory_view(exporter) }
      assert_equal 0, exporter.loans
    end
  end

  private

  def viewing(array, &) = Fiddle::MemoryView.export(array, &)

  def import(...) = Rumo.from_memory_view(Exporter.new(...))
end
