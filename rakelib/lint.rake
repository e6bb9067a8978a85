# frozen_string_literal: true

require_relative "cargo"

# The linters are not in the Gemfile. They are found through RubyGems, as Debian gives `rbs` a versioned name.
run_linter = lambda do |name, *arguments|
  command = -> { ruby "-e", "load Gem.activate_bin_path(#{name.inspect}, #{name.inspect})", "--", *arguments }
  defined?(Bundler) ? Bundler.with_unbundled_env(&command) : command.call
end

namespace :lint do
  desc "Check the Rust code with rustfmt and Clippy"
  task :rust do
    CARGO.run("fmt", "--all", "--check")
    CARGO.run("clippy", "--workspace", "--all-targets", "--", "-D", "warnings")
  end

  desc "Check the Ruby code with RuboCop"
  task :ruby do
    run_linter.call("rubocop")
  end

  desc "Validate the RBS signatures"
  task :signatures do
    run_linter.call("rbs", "-I", "sig", "validate", "--silent")
  end
end

desc "Run every linter"
task lint: %w[lint:rust lint:ruby lint:signatures]
