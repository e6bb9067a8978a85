# frozen_string_literal: true

require "rumo/cumo"
require_relative "../test_helper"

# What `rumo/cumo` adds to the arrays.
class CumoCases < RumoTest
  CUDA = Cumo::CUDA

  def test_numbers_are_read_back_in_either_mode
    array = Cumo::DFloat[[1, 2], [3, 4]]
    { disable_compatible_mode: false, enable_compatible_mode: true }.each do |switch, enabled|
      Cumo.public_send(switch)

      assert_equal enabled, Cumo.compatible_mode_enabled?
      assert_equal [10, 10], [array.sum, array.sum.extract_cpu]
      assert_equal [3, 5], [array.aref_cpu(1, 0), Cumo::Int8.cast(5).extract_cpu]
      assert_equal [3, 1], [(array > 1).count_true_cpu, (array > 1).count_false_cpu]
    end
  end

  def test_free_tells_whether_it_freed_anything
    array = Cumo::DFloat[1, 2]

    assert_equal [false, true, false], [array.view.free, array.free, array.free]
  end

  def test_gemm_scales_and_adds
    each_sample(FLOATS + COMPLEXES, [2, 3]) do |left|
      right = [[1, 2], [3, 4], [5, 6]]
      addend = left.class[[1, 0], [0, 1]]

      assert_array left.class, left.dot(right).to_a, Cumo::Blas.gemm(left, right)
      assert_array left.class, ((left.dot(right) * 2) + (addend * 3)).to_a, left.gemm(right, addend, alpha: 2, beta: 3)
      assert_cells [1, 0, 0, 1], addend
    end
  end

  def test_gemm_takes_weights_of_a_wider_type
    square = Cumo::SFloat[[1, 2], [3, 4]]
    alpha, beta = [2, 3].map { |weight| Cumo::DFloat.cast(weight) }

    assert_array Cumo::SFloat, [[17, 26], [39, 56]], square.gemm(square, square, alpha:, beta:)
  end

  def test_gemm_writes_into_an_inplace_addend
    square = Cumo::DFloat[[1, 2], [3, 4]]
    addend = Cumo::DFloat.new(2, 2)
    square.gemm(square, addend.inplace)
    square.gemm(square, addend.inplace, beta: 2)

    assert_cells [21, 30, 45, 66], addend
  end

  def test_gemm_pairs_batches_by_count
    left = Cumo::DFloat.new(2, 3, 2, 4).seq
    right = Cumo::DFloat.new(6, 4, 5).seq

    assert_equal left.dot(right.reshape(2, 3, 4, 5)), left.gemm(right)
    assert_equal [6, 2, 5], left[0, 0, true, true].gemm(right).shape
  end

  def test_gemm_refusals
    matrix = Cumo::DFloat.ones(2, 2)

    refute_respond_to Cumo::Int32[[1]], :gemm
    assert_refusals(ShapeError => [
                      -> { matrix.gemm([1, 2]) }, -> { matrix.gemm([[1, 2]]) }, -> { matrix.gemm(matrix, [[1]]) },
                      -> { Cumo::DFloat.ones(2, 2, 2).gemm(Cumo::DFloat.ones(3, 2, 2)) }
                    ])
  end

  def test_there_is_no_device
    assert_equal [0, 0, false], [CUDA::Runtime.cudaGetDeviceCount, CUDA::MemoryPool.total_bytes, CUDA::CUDNN.available?]
    assert_equal [nil, nil], [CUDA::Runtime.cudaDeviceSynchronize, CUDA::Device.new.synchronize]
    assert_refusals(CUDA::RuntimeError => [-> { CUDA::Runtime.cudaSetDevice(0) }, -> { CUDA::Device.new(0).use }])
  end
end
