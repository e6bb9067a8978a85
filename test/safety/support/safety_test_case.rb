# frozen_string_literal: true

require "io/wait"
require "timeout"
require_relative "../../test_helper"

# The base of tests that could crash, hang or leave the process changed.
class SafetyTestCase < RumoTest
  # Seeded tests take the same course every time, unless they are given another seed or length.
  SEED = Integer(ENV.fetch("RUMO_TEST_SEED", 1))

  # Only a hang comes near this, on however slow a machine.
  PATIENCE = Integer(ENV.fetch("RUMO_TEST_PATIENCE", 300))

  MEGABYTE = 1 << 20

  private

  # Runs the block, and its assertions, in a forked child. A crash or hang there fails only this test.
  def isolated(patience: PATIENCE, &block)
    IO.pipe(binmode: true) do |reader, writer|
      child = fork { report_and_exit(writer, &block) }
      writer.close
      # After a hang the pipe is not read, since a process of the child's own may still hold it open.
      report = reader.wait_readable(patience) ? reader.read : Process.kill(:KILL, child)

      assert_predicate Process.wait2(child).last, :success?, "the child crashed or hung"
      self.assertions, failure = Marshal.load(report) # rubocop:disable Security/MarshalLoad
      flunk failure if failure
    end
  end

  def report_and_exit(writer, &)
    failure = failure_of(&)
    $stdout.flush
    writer.write(Marshal.dump([assertions, failure]))
    exit!(true)
  ensure
    exit!(false)
  end

  def failure_of
    yield
    nil
  rescue Exception => e # rubocop:disable Lint/RescueException
    e.full_message(highlight: false)
  end

  def require_linux
    skip "this reads /proc" unless File.exist?("/proc/self/status")
  end

  # A line of the process's status, such as VmRSS, in bytes.
  def memory(field) = Integer(File.read("/proc/self/status")[/^#{field}:\s*(\d+)/, 1]) * 1024

  # For a child only: lets the address space grow by no more than `bytes`.
  def limit_growth_to(bytes)
    # What earlier tests left dead would make room later. A failed allocation frees it now, and empties the pool.
    assert_raises(NoMemoryError) { Rumo::Int8.zeros(2**50).fill(1) }
    Process.setrlimit(:AS, memory("VmSize") + bytes)
  end

  # The heap may have holes that a few results fit into, so the block runs until what it made has filled them.
  def assert_runs_out_of_memory(name = "the block")
    kept = []
    assert_raises(NoMemoryError, name.to_s) { 100.times { kept << yield } }
  end

  # By how much the block raises the memory in use, at its peak.
  def peak_growth
    File.write("/proc/self/clear_refs", "5")
    before = memory("VmRSS")
    yield
    memory("VmHWM") - before
  end

  def value_of(ractor) = ractor.respond_to?(:value) ? ractor.value : ractor.take

  def wait_until
    Timeout.timeout(PATIENCE) { sleep 0.01 until yield }
  end

  # A thread that has let go of the interpreter's lock inside a long call.
  def started(&)
    Thread.new(&).tap { |thread| wait_until { thread.status != "run" } }
  end

  # Has another process send this one a stream of signals during the block.
  def with_signals(name)
    receiver = Process.pid
    sender = fork do
      sleep 0.005 while Process.ppid == receiver && Process.kill(name, receiver)
    ensure
      exit!
    end
    yield
  ensure
    Process.kill(:KILL, sender)
    Process.wait(sender)
  end

  # A pending result of 10**12 elements, whose reductions take minutes and no memory.
  def endless_product
    with_settings(fusion: true) { Rumo::DFloat.ones(1_000_000, 1) * Rumo::DFloat.ones(1_000_000) }
  end

  # A view of `10**15` elements, which all are the same one.
  def endless_view(type)
    zeros = Rumo::Int32.zeros(100_000)
    type.zeros(1, 1, 1)[zeros, zeros, zeros]
  end

  def assert_threads_work
    with_settings(threads: 3) { assert_equal 499_999_500_000, Rumo::Int32.new(1_000_000).seq.sum }
  end
end
