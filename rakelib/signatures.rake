# frozen_string_literal: true

namespace :test do
  desc "Check the RBS signatures against the calls that the documented examples make"
  task signatures: :compile do
    # RBS comes with Ruby, and is not in the Gemfile.
    command = -> { ruby "-Ilib", "test/signatures/example_cases.rb", verbose: false }
    defined?(Bundler) ? Bundler.with_unbundled_env(&command) : command.call
  end
end
