# frozen_string_literal: true

require_relative "support/safety_test_case"
require_relative "support/program"

# Nobody can tell fused results from eager ones, whatever is done between making and reading them.
class FusionPropertyTest < SafetyTestCase
  ROUNDS = Integer(ENV.fetch("RUMO_FUSION_ROUNDS", 1))

  def test_programs_on_a_few_elements = compare(250, [2, 3], threshold: 1)
  def test_programs_that_mix_pending_and_computed_results = compare(100, [5, 7], threshold: 8)
  def test_programs_on_several_tiles = compare(40, [67, 71], threshold: 1)
  def test_programs_on_short_rows = compare(20, [3001, 3], threshold: 1)
  def test_programs_on_threads = compare(4, [450, 470], threshold: 16_384)

  private

  def compare(programs, shape, threshold:)
    (programs * ROUNDS).times do |number|
      seed = (SEED << 32) + number
      eager = with_settings(fusion: false, threads: 1) { Program.new(seed, *shape).run(60) }
      fused = with_settings(fusion: true, fusion_threshold: threshold, threads: 3) { Program.new(seed, *shape).run(60) }
      step = eager.each_index.find { |index| eager[index] != fused[index] }

      assert_nil step, -> { "program #{number}, step #{step}: #{eager[step]} became #{fused[step]}" }
    end
  end
end
