# frozen_string_literal: true

require "zlib"
require_relative "../test_helper"
require_relative "../support/files"

class PngTest < RumoTest
  include Files

  def test_every_kind_of_picture_comes_back
    [[5, 7], [5, 7, 2], [1, 1, 3], [5, 7, 4]].each do |shape|
      each_sample([Rumo::UInt8, Rumo::UInt16], shape) { |pixels, _| assert_same_array pixels, saved(pixels) }
    end
    assert_array Rumo::UInt8, [[255, 0]], saved(Rumo::Bit[[1, 0]])
    assert_equal [[9]], through_pipe(->(io) { Rumo.save_png(io, Rumo::UInt8[[[9]]]) }) { Rumo.load_png(_1) }.to_a
  end

  def test_samples_of_16_bits_are_big_endian
    assert_array Rumo::UInt16, [[0x0102]], Rumo.load_png(png([1, 1, 16, 0], "\0\1\2"))
  end

  def test_palettes_few_bits_and_interlacing_are_expanded
    palette = { "PLTE" => "\1\2\3\4\5\6", "tRNS" => "\7" }

    assert_array Rumo::UInt8, [[[4, 5, 6, 255], [1, 2, 3, 7]]], Rumo.load_png(png([2, 1, 1, 3], "\0\x80", palette))
    assert_array Rumo::UInt8, [[255, 85]], Rumo.load_png(png([2, 1, 2, 0], "\0\xd0"))
    assert_array Rumo::UInt8, [[1, 2], [3, 4]], Rumo.load_png(png([2, 2, 8, 0, 1], "\0\1\0\2\0\3\4"))
  end

  def test_a_heat_map_spans_the_finite_values_or_a_range
    darkest = [68, 1, 84]
    middle = [33, 145, 140]
    lightest = [253, 231, 37]
    blank = [255] * 3

    assert_equal [[darkest, lightest, lightest, blank]], saved(Rumo::DFloat[[-1e308, 1e308, INFINITY, NAN]]).to_a
    assert_equal [[darkest, middle, lightest]], saved(Rumo::SFloat[[-9, 0, 9]], range: -1..1).to_a
    assert_equal [[darkest, darkest]], saved(Rumo::DFloat[[0, 1]], range: 5..).to_a
    assert_equal [[middle, middle]], saved(Rumo::HFloat[[3, 3]]).to_a
  end

  def test_what_is_no_picture_is_refused
    assert_complaint(/cast the pixels to UInt8/) { saved(Rumo::DFloat.ones(2, 2, 3)) }
    assert_refusals ShapeError => [-> { saved(Rumo::UInt8[1]) }, -> { saved(Rumo::UInt8.ones(2, 2, 5)) }],
                    ArgumentError => [-> { saved(Rumo::UInt8.ones(0, 2)) }, -> { saved([[1]]) },
                                      -> { saved([[1.0]], range: 5) }, -> { saved(Rumo::UInt8[[1]], range: 0..1) }]
    assert_empty Dir.children(@folder)
  end

  def test_corrupt_and_lying_files_are_refused
    whole = File.binread(png([2, 1, 8, 0], "\0\1\2"))

    assert_complaint(/cannot hold/) { Rumo.load_png(png([500_000, 500_000, 16, 6], "\0")) }
    assert_complaint(/PNG/) { Rumo.load_png(png([2, 9, 8, 0], "\0\1\2")) }
    ["", "GIF89a", whole[0, 45]].each { |bytes| assert_complaint(/PNG/) { Rumo.load_png(file_with(bytes)) } }
  end

  private

  def saved(array, **options)
    Rumo.save_png(path("saved.png"), array, **options)
    Rumo.load_png(path("saved.png"))
  end

  def png((width, height, bits, colour, interlace), rows, more = {})
    header = [width, height, bits, colour, 0, 0, interlace || 0].pack("NNC5")
    chunks = { "IHDR" => header, **more, "IDAT" => Zlib.deflate(rows), "IEND" => "" }.map do |name, data|
      [data.bytesize, name, data, Zlib.crc32(name.b + data.b)].pack("Na4a*N")
    end
    file_with("\x89PNG\r\n\x1a\n".b + chunks.join)
  end
end
