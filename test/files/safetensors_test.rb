# frozen_string_literal: true

require "json"
require_relative "../test_helper"
require_relative "../support/files"

class SafetensorsTest < RumoTest
  include Files

  SHARED = [*NUMPY_TYPES - [Rumo::DComplex], Rumo::BFloat].freeze

  def test_every_type_and_shape_comes_back_read_or_mapped
    arrays = SHARED.product([[], [3], [2, 0], [3, 2]]).to_h { |type, shape| ["#{type}#{shape}é", type.ones(shape)] }
    arrays["view"] = Rumo::Int16.new(3, 4).seq.transpose
    Rumo.save_safetensors(path("all"), arrays)

    [{}, { mmap: true }].each do |options|
      loaded = Rumo.load_safetensors(path("all"), **options)

      assert_equal arrays.keys.sort, loaded.keys.sort
      arrays.each { |name, array| assert_same_array array, loaded[name] }
      assert_equal [options.any?], loaded.values.map(&:frozen?).uniq
    end
  end

  def test_streams_names_and_metadata
    save = ->(io) { Rumo.save_safetensors(io, a: [1], b: [2.5], metadata: { note: "\"é\n" }) }

    assert_equal({ "b" => Rumo::DFloat[2.5] }, through_pipe(save) { |io| Rumo.load_safetensors(io, only: :b) })
    assert_equal({ "note" => "\"é\n" }, Rumo.load_safetensors_metadata(file_with(written(&save))))
    assert_complaint(/"c".*"a"/) { Rumo.load_safetensors(path("given"), only: %w[a c]) }
  end

  def test_a_mapped_tensor_is_the_file_even_if_unaligned
    file = tensors({ u: entry("U8", [1], 0, 1), f: entry("F64", [5000], 1, 40_001) }, "\0" * 40_001)
    mapped = Rumo.load_safetensors(file, mmap: true)["f"]
    File.write(file, [2.5].pack("E"), File.size(file) - 8)

    assert_equal [2.5, 6.25, 5], [mapped[-1], mapped.dot(mapped), (mapped * 2).sum]
    assert_raises(RuntimeError) { mapped[0..1].fill(1) }
  end

  def test_a_type_that_rumo_lacks_can_be_left_out
    file = tensors({ small: entry("F8_E4M3", [1], 0, 1), flags: entry("BOOL", [1], 1, 2) }, "\7\7")

    assert_complaint(/F8_E4M3.*only:/) { Rumo.load_safetensors(file) }
    assert_equal [1], Rumo.load_safetensors(file, only: "flags", mmap: true)["flags"].to_a
  end

  def test_lying_files_are_refused
    { /declares 8000000000000 bytes/ => { a: entry("F64", [10**12], 0, 8 * (10**12)) },
      /do not fill/ => { a: entry("U8", [2**32, 2**32, 4], 0, 4) },
      /does not start where/ => { a: entry("U8", [4], 0, 4), b: entry("U8", [2], 2, 4) },
      /but 4 follow/ => { a: entry("U8", [3], 0, 3) }, /lacks a valid/ => { a: entry("U8", [-4], 0, 4) },
      /metadata/ => { __metadata__: { a: 1 } }, /JSON object/ => [] }.each do |complaint, header|
      [false, true].each do |mmap|
        assert_complaint(complaint) do
          Rumo.load_safetensors(tensors(header, "1234"), mmap:)
        end
      end
    end
    ["", "\xff" * 20].each { |bytes| assert_complaint(/safetensors file/) { Rumo.load_safetensors(file_with(bytes)) } }
  end

  def test_a_refused_save_leaves_the_old_file
    file = file_with("old")
    [{ a: Rumo::DComplex[1] }, { a: [1], "a" => [2] }, { __metadata__: [1] }].each do |arrays|
      assert_raises(ArgumentError) { Rumo.save_safetensors(file, arrays) }
    end
    assert_raises(TypeError) { Rumo.save_safetensors(file, {}, metadata: { epoch: 1 }) }
    assert_equal "old", File.read(file)
  end

  private

  def entry(dtype, shape, *data_offsets) = { dtype:, shape:, data_offsets: }

  def tensors(header, data) = JSON.generate(header).then { |text| file_with([text.size, text, data].pack("Q<a*a*")) }
end
