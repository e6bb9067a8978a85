# frozen_string_literal: true

require "shellwords"
require_relative "cargo"

portable_simd = { "RUMO_SIMD" => "baseline" }
# Tests mostly use arrays that are too small to be fused, unless the threshold is lowered.
fuse_everything = { "RUMO_FUSION_THRESHOLD" => "1" }
no_shortcuts = { "RUMO_SHORTCUTS" => "0" }
# A processor with AVX-512 would never run the loops that most others do.
has_avx512 = File.readable?("/proc/cpuinfo") && File.read("/proc/cpuinfo").include?("avx512f")
avx2 = has_avx512 ? { "RUMO_SIMD" => "avx2" } : {}

minitest = lambda do |env|
  puts "\nminitest #{env.map { |pair| pair.join("=") }.join(" ")}"
  loader = "Dir.glob(ARGV.shift) { |file| require File.expand_path(file) }"
  files = ENV.fetch("TEST", "test/**/*_test.rb")
  abort "No test matches #{files}" if Dir.glob(files).empty?
  sh env, RbConfig.ruby, "-w", "-Ilib", "-e", loader, files, *ENV.fetch("TESTOPTS", "").shellsplit, verbose: false
end

# With `--package`, cargo would choose other features for some crates than the build does, and compile them again.
cargo_test = ->(env) { CARGO.run("test", "--release", "--quiet", "--workspace", env:) }

namespace :test do
  desc "Run the core's tests"
  task :rust do
    cargo_test.call({})
  end

  desc "Run the Ruby tests once (TEST=files, TESTOPTS=options)"
  task quick: %i[compile built]

  desc "Like test:quick, on the libraries that lib/ already has"
  task :built do
    minitest.call({})
  end

  desc "Run the Ruby tests as they are, on each instruction set, with everything fused, and with no shortcuts"
  task ruby: %i[quick ruby_variants]

  desc "Run the Rust and Ruby tests on the other instruction sets, with everything fused, and with no shortcuts"
  task variants: %i[rust_variants ruby_variants]

  task :rust_variants do
    [avx2, portable_simd].reject(&:empty?).each(&cargo_test)
  end

  task ruby_variants: :compile do
    [portable_simd.merge(no_shortcuts), avx2.merge(fuse_everything)].each(&minitest)
  end
end

desc "Run every test once, in Rust and in Ruby, and on a device if there is one"
task test: %w[compile test:rust test:quick test:devices]
