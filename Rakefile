# frozen_string_literal: true

# The tasks are in rakelib/, which Rake loads by itself. `rake --tasks` lists them.
task default: %i[test lint]
