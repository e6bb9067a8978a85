# frozen_string_literal: true

# Moving Ruby's objects about, for the tests of what must survive that.
module Compaction
  # Earlier compactors read one slot past the top of Ruby's own stack, and crash if a dead object was left there.
  SOUND = GC.respond_to?(:compact) && Gem::Version.new(RUBY_VERSION) >= Gem::Version.new("3.3")

  # Compacts the heap where Ruby can do that safely, and only collects garbage elsewhere.
  def self.run = SOUND ? GC.compact : GC.start
end
