# frozen_string_literal: true

# Tries each compiled part of an installed gem. It needs no other gem, and no file of the checkout.
require "rumo/numo"
require "rumo/linalg"

matrix = Numo::DFloat[[4, 1], [1, 3]]
large = Numo::DFloat.new(1_000_000).seq
libraries = $LOADED_FEATURES.grep(%r{/rumo/\d+\.\d+/}).map { |path| File.basename(path, ".*") }

checks = {
  "both libraries are loaded" => libraries.sort == %w[numo_abi rumo],
  "a fused sum on threads" => ((large * 2) + 1).sum == 1_000_000**2,
  "a product" => matrix.dot(matrix).to_a == [[17, 7], [7, 10]],
  "a decomposition" => (Numo::Linalg.det(matrix) - 11).abs < 1e-12,
  "a Fourier transform" => (Rumo::FFT.fft(Numo::DFloat.ones(64))[0] - 64).abs < 1e-12,
  "a sort" => Numo::Int32[3, 1, 2].sort.to_a == [1, 2, 3],
  "Marshal" => Marshal.load(Marshal.dump(matrix)) == matrix
}
failed = checks.reject { |_name, passed| passed }.keys
abort "Failed: #{failed.join(", ")}" if failed.any?

puts "Rumo #{Rumo::VERSION} works on Ruby #{RUBY_VERSION} (#{RUBY_PLATFORM})"
