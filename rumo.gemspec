# frozen_string_literal: true

Gem::Specification.new do |spec|
  spec.name = "rumo"
  # Read, not loaded: Bundler evaluates this file in the application's process, and `require "rumo/numo"` must be
  # the first to name the module.
  spec.version = File.read(File.join(__dir__, "lib/rumo/version.rb"))[/VERSION = "(.+)"/, 1]
  spec.summary = "N-dimensional arrays with Numo's API and a Rust core"
  spec.description = "Typed n-dimensional arrays for Ruby, computed on SIMD and threads, with expressions fused " \
                     "into single passes. Programs written for Numo::NArray run unmodified."
  spec.authors = ["The Rumo contributors"]
  spec.license = "MIT"
  spec.metadata["rubygems_mfa_required"] = "true"

  spec.required_ruby_version = ">= 3.1"
  spec.requirements = ["Rust (cargo)", "libclang", "a C compiler"]
  spec.extensions = ["ext/rumo/extconf.rb"]
  spec.files = Dir.glob(
    %w[
      Cargo.{toml,lock} LICENSE README.md docs/**/*.{md,png,svg} examples/**/*.{rb,ru}
      {drivers,fft,linalg}/**/*.{h,rs,toml} ext/**/*.{c,erb,h,rb,rs,toml} lib/**/*.rb sig/**/*.rbs src/**/*.{h,rs}
    ],
    base: __dir__
  ).grep_v(%r{/target/})
end
