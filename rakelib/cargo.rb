# frozen_string_literal: true

require_relative "../ext/rumo/cargo"

# The checkout's build: one target folder for each Ruby, so that changing Ruby rebuilds nothing that was built before.
CARGO = RumoBuild::Cargo.new(
  File.join(ENV.fetch("CARGO_TARGET_DIR", "target"), "ruby-#{RumoBuild::Cargo::RUBY_FOLDER}")
)
