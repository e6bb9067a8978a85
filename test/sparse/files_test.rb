# frozen_string_literal: true

require "pathname"
require "zlib"
require_relative "../test_helper"
require_relative "../support/files"

# The parsers of text have their own tests, in src/formats/tests.
class SparseFilesTest < RumoTest
  include Files

  Sparse = Rumo::Sparse
  TYPES = [*NUMPY_TYPES, Rumo::BFloat].freeze
  REALS = (TYPES - [Rumo::SComplex, Rumo::DComplex]).freeze

  # What the files that SciPy and scikit-learn wrote into test/fixtures hold.
  STORED = [[1.5, 0, 0, -2], [0, 0, 0, 0], [0, 0.1, 3e-300, 0], [0, 0, 7, 0]].freeze
  STORED_LABELS = [1, -1, 0.5, 2].freeze

  def test_archives_keep_type_and_compression
    NUMPY_TYPES.grep_v(->(type) { type == Rumo::HFloat }).product([true, false]) do |type, compress|
      [sample(type), sample(type).transpose].each do |matrix|
        Sparse.save_npz(path("a.npz"), matrix, compress:)
        loaded = Sparse.load_npz(path("a.npz"))

        assert_same_matrix matrix, loaded
        assert_equal matrix.compression, loaded.compression
      end
    end
  end

  def test_archives_widen_half_floats
    [Rumo::HFloat, Rumo::BFloat].each do |type|
      Sparse.save_npz(path("a.npz"), sample(type))

      assert_same_matrix sample(type).cast_to(Rumo::SFloat), Sparse.load_npz(path("a.npz"))
    end
  end

  def test_matrix_market_keeps_every_bit
    TYPES.each do |type|
      [sample(type), sample(type).transpose].each do |matrix|
        Sparse.save_matrix_market(path("a.mtx"), matrix)

        assert_same_matrix matrix, Sparse.load_matrix_market(path("a.mtx"), type:)
      end
    end
  end

  def test_the_field_follows_the_values
    { Rumo::Bit[1, 1] => ["pattern", Rumo::DFloat], Rumo::Bit[1, 0] => ["integer", Rumo::Int64],
      Rumo::UInt64[1, 2] => ["integer", Rumo::Int64], Rumo::UInt64[1, 2**63] => ["unsigned-integer", Rumo::UInt64],
      Rumo::SFloat[1, 2] => ["real", Rumo::DFloat], Rumo::SComplex[1, 2i] => ["complex", Rumo::DComplex] }
      .each do |values, (field, type)|
      text = written { |io| Sparse.save_matrix_market(io, Sparse.from_entries([0, 1], [0, 0], values, shape: [2, 1])) }
      loaded = Sparse.load_matrix_market(StringIO.new(text))

      assert_equal [field, type, values.to_a], [text.split[3], loaded.dtype, loaded.entries.last.to_a]
    end
  end

  def test_libsvm_keeps_every_bit
    REALS.product([true, false]) do |type, zero_based|
      matrix = sample(type)
      labels = values_of(type, 9)
      Sparse.save_libsvm(path("a.svm"), matrix, labels, zero_based:, query_ids: [2**62, *1..8])
      loaded = Sparse.load_libsvm(path("a.svm"), columns: 7, zero_based:, type:, label_type: type, query_ids: true)

      assert_same_matrix matrix, loaded[0]
      assert_same_array labels, loaded[1]
      assert_equal [2**62, *1..8], loaded[2].to_a
    end
  end

  def test_matrices_without_entries
    [[0, 0], [0, 3], [3, 0], [2, 3], [2, (2**32) - 1]].each do |shape|
      matrix = Sparse.from_entries([], [], Rumo::DFloat[], shape:)
      Sparse.save_npz(path("a.npz"), matrix)
      Sparse.save_matrix_market(path("a.mtx"), matrix)
      Sparse.save_libsvm(path("a.svm"), matrix, [1] * shape.first)

      [Sparse.load_npz(path("a.npz")), Sparse.load_matrix_market(path("a.mtx")),
       Sparse.load_libsvm(path("a.svm"), columns: shape.last).first].each { assert_same_matrix matrix, _1 }
    end
  end

  def test_pipes_pathnames_and_gzip
    matrix = sample(Rumo::DFloat)
    Zlib::GzipWriter.open(path("a.mtx.gz")) { |io| Sparse.save_matrix_market(io, matrix) }

    assert_same_matrix matrix, Sparse.load_matrix_market(Pathname(path("a.mtx.gz")))
    assert_same_matrix matrix, Zlib::GzipReader.open(path("a.mtx.gz")) { Sparse.load_matrix_market(_1) }
    assert_same_matrix matrix, through_pipe(->(io) { Sparse.save_npz(io, matrix) }) { Sparse.load_npz(_1) }
  end

  def test_repeated_entries_add_up_and_unsorted_ones_are_sorted
    repeats = file_with("%%MatrixMarket matrix coordinate integer general\n1 2 3\n1 2 4\n1 1 1\n1 2 5\n")

    assert_equal [[1, 9]], Sparse.load_matrix_market(repeats).to_dense.to_a
    assert_equal [[0, 2], [0, 2], [5, 4]], Sparse.load_libsvm(file_with("1 3:4 1:5")).first.to_csr.map(&:to_a)
  end

  def test_files_of_scipy_and_scikit_learn
    %w[csr csc coo dia bsr].each do |format|
      assert_equal STORED, Sparse.load_npz(fixture("scipy_#{format}.npz")).to_dense.to_a, format
    end
    assert_equal [[2, 1 - 3i], [1 + 3i, 0]], Sparse.load_matrix_market(fixture("scipy_hermitian.mtx")).to_dense.to_a
    matrix, labels = Sparse.load_libsvm(fixture("scikit_learn.svm"))

    assert_equal [STORED, STORED_LABELS], [matrix.to_dense.to_a, labels.to_a]
  end

  def test_each_loader_of_archives_points_to_the_other
    Rumo.save_npz(path("a.npz"), data: [1])

    assert_complaint(/Sparse\.load_npz/) { Rumo.load_npz(fixture("scipy_csr.npz")) }
    assert_complaint(/names no format.*Rumo\.load_npz/) { Sparse.load_npz(path("a.npz")) }
  end

  def test_archives_whose_parts_do_not_agree
    csr = { shape: [1, 2], data: [5], indices: [1], indptr: [0, 1] }
    [["lil", csr, /"lil", is unknown/], ["csr", csr.except(:indptr), /lacks indptr/],
     ["csr", { **csr, shape: [2] }, /1 axes/], ["csr", { **csr, shape: [-1, 2] }, /out of range/],
     ["csr", { **csr, indices: [2] }, /column 2/], ["csr", { **csr, indices: [0.5] }, /not integers/],
     ["csr", { **csr, shape: [4_000_000_000, 2] }, /not a sparse matrix/], ["csc", csr, /not a sparse matrix/],
     ["coo", { shape: [2, 2], data: [5], row: [0, 1], col: [0, 1] }, /row has 2 elements/],
     ["dia", { shape: [2, 2], data: [[5, 5]], offsets: [0, 1] }, /offsets has 2/],
     ["bsr", { **csr, data: [[[1, 2, 3]]] }, /blocks of \[1, 3\]/],
     ["bsr", { **csr, data: [[[1]]], indptr: [0, 2**40] }, /not a sparse matrix/]].each do |format, parts, cause|
      assert_complaint(cause) { Sparse.load_npz(archive(format, parts)) }
    end
  end

  def test_a_small_file_cannot_claim_gigabytes
    tall = ->(rows) { file_with("%%MatrixMarket matrix coordinate real general\n#{rows} 1 1\n1 1 1\n") }
    coo = archive("coo", { shape: [4_000_000_000, 1], data: [5], row: [0], col: [0] })

    assert_complaint(/max_rows: 4000000000/) { Sparse.load_npz(coo) }
    assert_complaint(/max_rows: 4000000000/) { Sparse.load_matrix_market(tall.call(4_000_000_000)) }
    assert_complaint(/max_rows: 10/) { Sparse.load_matrix_market(tall.call(10), max_rows: 9) }
    assert_equal [17_000_000, 1], Sparse.load_matrix_market(tall.call(17_000_000), max_rows: 17_000_000).shape
  end

  def test_keywords_that_cannot_be_met
    file = file_with("1 1:1\n\n2 0:1\n")

    assert_complaint(/line 3.*zero_based: true/) { Sparse.load_libsvm(file) }
    assert_complaint(/true or false, not "auto"/) { Sparse.load_libsvm(file, zero_based: "auto") }
    assert_complaint(/real numbers, not DComplex/) { Sparse.load_libsvm(file, type: Rumo::DComplex) }
    assert_complaint(/numbers, not RObject/) { Sparse.load_matrix_market(file, type: Rumo::RObject) }
  end

  def test_a_refused_save_leaves_the_old_file
    file = file_with("old")
    matrix = Sparse.eye(2)

    assert_raises(TypeError) { Sparse.save_npz(file, Rumo::DFloat.eye(2)) }
    assert_raises(Rumo::NArray::ShapeError) { Sparse.save_libsvm(file, matrix, [1, 2, 3]) }
    assert_complaint(/query_ids: must be integers/) { Sparse.save_libsvm(file, matrix, [1, 2], query_ids: [0.5, 1]) }
    assert_complaint(/real numbers/) { Sparse.save_libsvm(file, matrix.cast_to(Rumo::DComplex), [1, 2]) }
    assert_equal "old", File.read(file)
  end

  private

  def fixture(name) = File.join(__dir__, "../fixtures", "sparse_#{name}")

  # Its last row and column are empty.
  def sample(type)
    rows, columns = (0...48).select { |place| place % 5 < 2 }.map { |place| place.divmod(6) }.transpose
    Sparse.from_entries(rows, columns, values_of(type, rows.size), shape: [9, 7])
  end

  # Random bits, which reach the ends of every type. Text does not keep the payload of a NaN.
  def values_of(type, count)
    return type.cast(Array.new(count) { |place| place % 2 }) if type == Rumo::Bit

    values = type.from_binary(Random.new(count).bytes(count * type::ELEMENT_BYTE_SIZE))
    values[values.isnan] = -Float::INFINITY unless INTEGERS.include?(type)
    values
  end

  def archive(format, parts)
    path("parts.npz").tap { |file| Rumo.send(:write_sparse_npz, file, format, parts.to_a, compress: false) }
  end

  def assert_same_matrix(expected, actual)
    assert_equal expected.shape, actual.shape
    expected.entries.zip(actual.entries) { |mine, theirs| assert_same_array mine, theirs }
  end
end
