# frozen_string_literal: true

require_relative "support/safety_test_case"

# Decompositions keep the guarantees, although they run on another crate and cannot be cut into tasks.
class LinalgSafetyTest < SafetyTestCase
  def test_timeout_leaves_a_decomposition_behind_and_later_calls_work
    isolated do
      large = matrix(3000)

      assert_raises(Timeout::Error) { Timeout.timeout(0.3) { Rumo::Linalg.eig(large) } }
      large.free
      assert_inverts matrix(400)
    end
  end

  def test_a_child_that_is_forked_during_a_decomposition_has_threads_of_its_own
    isolated do
      assert_inverts matrix(400)
      large = matrix(3000)
      started { Rumo::Linalg.eig(large) }

      isolated { assert_inverts matrix(400) }
    end
  end

  def test_threads_and_fibers_decompose_side_by_side
    Array.new(4) { |number| Thread.new { Fiber.new { assert_inverts matrix(100 * (number + 1)) }.resume } }.each(&:join)
  end

  def test_running_out_of_memory_raises
    require_linux
    [10, 40, 100].product(%i[inv svd eigh qr expm]) do |megabytes, name|
      isolated do
        large = matrix(2000)
        limit_growth_to megabytes * MEGABYTE

        assert_runs_out_of_memory(name) { Rumo::Linalg.public_send(name, large) }
      end
    end
  end

  private

  def matrix(side) = Rumo::RandomGenerator.new(side).normal(side, side)

  def assert_inverts(a)
    assert a.dot(Rumo::Linalg.inv(a)).allclose?(Rumo::DFloat.eye(a.shape.first))
  end
end
