# frozen_string_literal: true

require "zlib"
require_relative "support/safety_test_case"
require_relative "../support/files"

# `each_csv` and `create_npy`, for data that memory does not hold.
class LargeFilesTest < SafetyTestCase
  include Files

  # Of several megabytes, so that it is read in pieces.
  ROWS = 300_000

  def test_blocks_have_the_given_height_and_join_to_the_whole
    file = file_with("id;note;value\r\n#{Array.new(ROWS) { |row| awkward_line(row) }.join}")
    whole = Rumo.load_csv(file, columns: %w[value id])

    { 7777 => [*[7777] * 38, 4474], ROWS => [ROWS], 2 * ROWS => [ROWS] }.each do |rows, heights|
      blocks = Rumo.each_csv(file, rows:, columns: %w[value id]).to_a

      assert_equal(heights, blocks.map { |block| block.shape.first })
      assert_same_array whole, Rumo::NArray.concatenate(blocks)
    end
  end

  def test_encodings_and_streams
    text = "é,b\n#{"1,2\n" * ROWS * 3}"
    utf16 = file_with("\ufeff#{text}".encode("UTF-16LE"))
    sources = [utf16, StringIO.new(text.encode("ISO-8859-1")), Zlib::GzipReader.new(StringIO.new(Zlib.gzip(text)))]

    sources.first(2).each { |source| assert_equal ROWS * 3, Rumo.each_csv(source, columns: "é").sum(&:sum) }
    assert_equal ROWS * 9, Rumo.each_csv(sources.last, type: Rumo::Int8).sum(&:sum)
  end

  def test_a_late_fault_is_named_by_its_line
    { "3,x\n" => /line 900001, column 2/, "#7,8\n1,2\n" => /line 900001/, ",\n" => /line 900001/ }.each do |last, fault|
      assert_complaint(fault) { Rumo.each_csv(file_with(("1,2\n" * 900_000) + last)) { nil } }
    end
    assert_complaint(/no rows/) { Rumo.each_csv(file_with("")) { nil } }
    assert_complaint(/rows:/) { Rumo.each_csv(file_with("1"), rows: 0) }
  end

  def test_an_endless_table_takes_bounded_memory
    require_linux
    isolated do
      endless = Object.new
      def endless.read = raise
      def endless.gets(*) = @gets ||= "1234567.125,7654321.5\n" * 40_000
      Rumo.memory_allowance = 16 * MEGABYTE
      growth = peak_growth { Rumo.each_csv(endless, rows: 50_000).with_index { |_, count| break if count == 200 } }

      assert_operator growth, :<, 100 * MEGABYTE
    end
  end

  def test_every_kind_of_write_reaches_the_file
    source = Rumo::DFloat.new(300, 200).seq
    [->(a) { a.store(source * 2) }, ->(a) { a.seq }, ->(a) { a.rand }, ->(a) { a.inplace + source }, ->(a) { a[7] = 1 },
     ->(a) { a.store_binary(source.to_binary) }, ->(a) { a.seq.store(a.reverse) }, ->(a) { a.scatter([1], [2], 3) },
     ->(a) { a.rand(random: Rumo::RandomGenerator.new(1)) }, ->(a) { a.seq.shuffle! }].each do |write|
      mapped = Rumo.create_npy(path("a.npy"), Rumo::DFloat, [300, 200])
      earlier = [mapped + 1, mapped.dup, mapped.reshape(true)]
      write.call(mapped)

      assert_same_array mapped, Rumo.load_npy(path("a.npy"))
      assert_equal [true, [1, 0, 0]], [mapped.sum.positive?, earlier.map(&:max)]
    end
  end

  def test_a_new_file_takes_no_memory_and_leaves_an_older_mapping_alone
    require_linux
    older = Rumo.create_npy(path("a.npy"), Rumo::Int8, 3).fill(5)
    growth = peak_growth { Rumo.create_npy(path("a.npy"), Rumo::Int8, 200 * MEGABYTE)[-1] = 1 }

    assert_operator growth, :<, 50 * MEGABYTE
    assert_equal [[5, 5, 5], 1], [older.to_a, Rumo.load_npy(path("a.npy"), mmap: true)[-1]]
  end

  def test_a_file_that_cannot_be_made_leaves_the_old_one
    file = file_with("old")
    [Rumo::Bit, Rumo::BFloat, Rumo::RObject].each do |type|
      assert_raises(ArgumentError) do
        Rumo.create_npy(file, type, 2)
      end
    end
    isolated do
      trap("XFSZ", "IGNORE")
      Process.setrlimit(:FSIZE, MEGABYTE)

      assert_raises(Errno::EFBIG) { Rumo.create_npy(file, Rumo::DFloat, MEGABYTE) }
    end
    assert_equal [["given"], "old"], [Dir.children(@folder), File.read(file)]
  end

  private

  # Cells of several lines, rows of nothing, comments, and a decimal comma that shows only late.
  def awkward_line(row)
    case row % 7
    when 1 then "#{row};\"two\r\n3;lines;4\";#{row}\r\n"
    when 2 then ";;\r\n"
    when 3 then "# a remark\r\n#{row};é;NA\r\n"
    else "#{row};plain;#{row}#{",5" if row > ROWS - 100}\r\n"
    end
  end
end
