# frozen_string_literal: true

require "mkmf"

# Numo's symbols, like Ruby's, come from the process that loads the extension.
append_ldflags("-Wl,-undefined,dynamic_lookup") if RUBY_PLATFORM.include?("darwin")
create_makefile("probe")
