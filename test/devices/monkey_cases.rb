# frozen_string_literal: true

require "tmpdir"
require_relative "support/device_test_case"
require_relative "../safety/support/modest_numbers"
require_relative "../safety/support/monkey"

# No call crashes, hangs or panics when its arrays are on a device. Each share takes a course of its own.
class DeviceMonkeyCases < DeviceTestCase
  CALLS = Integer(ENV.fetch("RUMO_MONKEY_CALLS", 500))

  # Nothing limits the memory of a device, which could grant lengths of a few billion and then fill them.
  EXTREMES = Oddities::EXTREMES.reject { |number| number.abs.between?(2**20, 2**40) }.freeze

  def test_random_calls
    monkey = Monkey.new((SEED * SHARES) + SHARE, extremes: EXTREMES)
    ModestNumbers.install
    Dir.mktmpdir do |folder|
      Dir.chdir(folder) { Rumo.with_device(DEVICE) { capture_io { monkey.run(CALLS) } } }
    end

    assert_empty monkey.faults
  end
end
