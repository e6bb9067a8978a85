# frozen_string_literal: true

require_relative "cargo"

desc "Build the extension for this Ruby, into lib/"
task :compile do
  CARGO.compile("lib")
end
