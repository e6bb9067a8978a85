# frozen_string_literal: true

require_relative "cargo"

desc "Build the extension for this Ruby, into lib/"
task :compile do
  CARGO.compile("lib")
end

desc "Build the gem, into pkg/"
task :gem do
  mkdir_p "pkg"
  ruby "-rrubygems/gem_runner", "-e", "Gem::GemRunner.new.run(ARGV)", "build", "rumo.gemspec", "--output=pkg/rumo.gem"
end
