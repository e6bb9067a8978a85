# frozen_string_literal: true

require "shellwords"
require_relative "cargo"

portable_simd = { "RUMO_SIMD" => "baseline" }
# Tests mostly use arrays that are too small to be fused, unless the threshold is lowered.
fuse_everything = { "RUMO_FUSION_THRESHOLD" => "1" }

minitest = lambda do |env|
  puts "\nminitest #{env.map { |pair| pair.join("=") }.join(" ")}"
  loader = "Dir.glob(ARGV.shift) { |file| require File.expand_path(file) }"
  files = ENV.fetch("TEST", "test/**/*_test.rb")
  abort "No test matches #{files}" if Dir.glob(files).empty?
  sh env, RbConfig.ruby, "-w", "-Ilib", "-e", loader, files, *ENV.fetch("TESTOPTS", "").shellsplit, verbose: false
end

namespace :test do
  desc "Run the core's tests, on this processor's instruction set and on the portable one"
  task :rust do
    [{}, portable_simd].each { |env| CARGO.run("test", "--release", "--quiet", "--package", "rumo-core", env:) }
  end

  desc "Run the Ruby tests once (TEST=files, TESTOPTS=options)"
  task quick: :compile do
    minitest.call({})
  end

  desc "Run the Ruby tests as they are, on the portable instruction set, and with everything fused"
  task ruby: :quick do
    [portable_simd, fuse_everything].each(&minitest)
  end
end

desc "Run every test"
task test: %w[test:rust test:ruby]
