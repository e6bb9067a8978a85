# frozen_string_literal: true

require "yaml"
require_relative "../test_helper"
require_relative "../support/files"
require_relative "../support/stored_arrays"

# Rumo wrote these files in test/fixtures, and every later release must read them. Never write them again:
# when a format changes, add a file.
class StoredFormatsTest < RumoTest
  include Files

  def test_npy
    array = StoredArrays.all["DFloat"]

    [false, true].each { |mmap| assert_same_array array, Rumo.load_npy(fixture("dfloat.npy"), mmap:) }
    assert_equal(File.binread(fixture("dfloat.npy")), written { |io| Rumo.save_npy(io, array) })
  end

  def test_npz
    %w[types.npz types_compressed.npz sizes_first.npz sizes_first_compressed.npz].each do |name|
      assert_equal contents(StoredArrays.shared_with_numpy), contents(Rumo.load_npz(fixture(name)))
    end
  end

  def test_npz_is_written_as_stored
    arrays = StoredArrays.shared_with_numpy

    assert_equal(File.binread(fixture("sizes_first.npz")), written { |io| Rumo.save_npz(io, arrays) }.b)
  end

  def test_csv
    header = ["=1+1", "#n", "a;b"]
    array = StoredArrays.all["DFloat"]

    %w[names.csv guarded_names.csv].each do |name|
      assert_same_array array, Rumo.load_csv(fixture(name), columns: header)
    end
    assert_equal(File.binread(fixture("guarded_names.csv")), written { |io| Rumo.save_csv(io, array, header:) })
  end

  def test_safetensors
    arrays = StoredArrays.all.except("DComplex", "RObject")

    [false, true].each do |mmap|
      assert_equal contents(arrays), contents(Rumo.load_safetensors(fixture("types.safetensors"), mmap:))
    end
    assert_equal({ "origin" => "Rumo" }, Rumo.load_safetensors_metadata(fixture("types.safetensors")))
  end

  def test_png
    assert_same_array Rumo::UInt16.new(2, 3, 4).seq * 2801, Rumo.load_png(fixture("rgba16.png"))
  end

  def test_yaml
    assert_equal contents(StoredArrays.all), contents(YAML.unsafe_load_file(fixture("types.yml")))
  end

  def test_marshal_under_the_name_rumo = assert_marshal("rumo", "rumo.marshal")

  def test_marshal_under_the_name_numo = assert_marshal("rumo/numo", "numo.marshal")

  def test_marshal_of_a_random_generator
    stored = File.binread(fixture("generator.marshal"))
    rng = Marshal.load(stored) # rubocop:disable Security/MarshalLoad

    assert_equal [0.42007018306594723, 0.6823527415457369], [rng.uniform, rng.spawn(1).first.uniform]
    assert_equal stored, Marshal.dump(Rumo::RandomGenerator.new(42).tap(&:normal).tap { _1.spawn(2) })
  end

  def test_sparse_matrices
    matrix = Rumo::Sparse.from_entries([2, 0, 0], [0, 1, 2], [0.1, -2.5, 0], shape: [4, 3]).transpose
    loaded = [Marshal.load(File.binread(fixture("sparse.marshal"))), # rubocop:disable Security/MarshalLoad
              YAML.unsafe_load_file(fixture("sparse.yml")), Rumo::Sparse.load_npz(fixture("sparse.npz")),
              Rumo::Sparse.load_matrix_market(fixture("sparse.mtx")),
              Rumo::Sparse.load_libsvm(fixture("sparse.svm"), columns: 4).first]

    assert_equal [matrix] * 5, loaded
    assert_equal [3] * 5, loaded.map(&:nnz)
  end

  private

  def fixture(name) = File.join(__dir__, "../fixtures", name)

  def contents(arrays) = arrays.transform_values { |array| [array.class, array.to_a] }

  # A dump names its classes, so each front door needs a process of its own.
  def assert_marshal(door, name)
    script = <<~RUBY
      stored = File.binread(ARGV[0])
      arrays = StoredArrays.all.values
      print Marshal.load(stored).inspect == arrays.inspect, " ", Marshal.dump(arrays) == stored
    RUBY
    lib, arrays = %w[../../lib ../support/stored_arrays].map { |path| File.expand_path(path, __dir__) }
    options = ["-I", lib, "-r", door, "-r", arrays]

    assert_equal "true true", IO.popen([RbConfig.ruby, *options, "-e", script, fixture(name)], &:read)
  end
end
