# frozen_string_literal: true

# Cumo leaves a single number on the GPU, as a zero-dimensional array, unless its compatible mode is on.
# Here it is always a Ruby number. The switch is only remembered, and code written for either mode works.
module Cumo
  @compatible_mode = true

  def self.enable_compatible_mode
    @compatible_mode = true
    nil
  end

  def self.disable_compatible_mode
    @compatible_mode = false
    nil
  end

  def self.compatible_mode_enabled? = @compatible_mode

  # The methods that give a Ruby number in either mode.
  class NArray
    def extract_cpu = extract

    def aref_cpu(...) = self.[](...)
  end

  # The counts that give a Ruby number in either mode.
  class Bit
    alias count_cpu count_true
    alias count_true_cpu count_true
    alias count_1_cpu count_true
    alias count_false_cpu count_false
    alias count_0_cpu count_false
  end
end

# Lets `array.sum.extract_cpu` work, though the sum is a number already.
class Numeric
  def extract_cpu = self
end
