# frozen_string_literal: true

require "fileutils"
require "stringio"
require "tmpdir"

# For tests of files: a folder that lasts for one test, and `.npy` files built byte by byte.
module Files
  NUMPY_TYPES = %i[Bit Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 HFloat SFloat DFloat SComplex DComplex]
                .map { |name| Rumo.const_get(name) }.freeze

  def setup = @folder = Dir.mktmpdir("rumo")

  def teardown = FileUtils.remove_entry(@folder)

  private

  def path(name) = File.join(@folder, name)

  def file_with(bytes, name = "given") = path(name).tap { |file| File.binwrite(file, bytes) }

  # The bytes that the block writes to the IO it is given.
  def written(&) = StringIO.new.tap(&).string

  # The data starts at byte `start`.
  def npy(descr, shape, data, fortran: false, start: 512)
    lengths = shape.map { |length| "#{length}," }.join
    header = "{'descr': '#{descr}', 'fortran_order': #{fortran ? "True" : "False"}, 'shape': (#{lengths})}"
    ["\x93NUMPY", 1, 0, start - 10, header, "\n", data].pack("a6CCvA#{start - 11}aa*")
  end

  # Yields the reading end of a pipe, into which another thread writes.
  def through_pipe(save)
    IO.pipe do |reader, writer|
      writing = Thread.new { save.call(writer).then { writer.close } }
      yield(reader).tap { writing.join }
    end
  end

  def assert_same_array(expected, actual)
    assert_equal [expected.class, expected.shape, expected.to_binary], [actual.class, actual.shape, actual.to_binary]
  end

  def assert_complaint(pattern, &) = assert_match(pattern, assert_raises(ArgumentError, &).message)
end
