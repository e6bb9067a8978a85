# frozen_string_literal: true

require "tmpdir"
require_relative "support/safety_test_case"
require_relative "support/modest_numbers"
require_relative "support/monkey"

# No call crashes, hangs or panics, whatever it is given.
class MonkeyTest < SafetyTestCase
  CALLS = Integer(ENV.fetch("RUMO_MONKEY_CALLS", 60_000))

  def test_random_calls
    require_linux
    Dir.mktmpdir do |folder|
      isolated(patience: PATIENCE + (CALLS / 1000)) do
        monkey = Monkey.new(SEED)
        $VERBOSE = nil
        ModestNumbers.install
        limit_growth_to 512 * MEGABYTE
        trap("XFSZ", "IGNORE")
        Process.setrlimit(:FSIZE, 256 * MEGABYTE)
        Dir.chdir(folder) { monkey.run(CALLS) }

        assert monkey.faults.empty?, monkey.faults.map { |fault, call| "#{fault}\n  #{call}" }.join("\n")
        assert_operator monkey.returns, :>, CALLS / 4, "too few calls got past the checks of their arguments"
      end
    end
  end
end
