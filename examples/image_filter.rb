# frozen_string_literal: true

# Puts a picture, a blurred copy and its edges side by side.
#
#   ruby examples/image_filter.rb [IN.png] OUT.png
#
# Without a picture, it draws one.

require "rumo"

# Three discs of light that overlap, with some noise.
def discs(side = 240)
  y, x = Rumo::NArray.meshgrid(*[Rumo::DFloat.linspace(-1, 1, side)] * 2, indexing: :ij)
  lit = [[0, -0.3], [-0.3, 0.25], [0.3, 0.25]].map { |across, down| Rumo::NMath.hypot(x - across, y - down) < 0.55 }
  (Rumo::NArray.stack(lit, axis: 2) * 0.7) + Rumo::RandomGenerator.new(1).uniform(side, side, 1, high: 0.25)
end

# Red, green and blue from 0 to 1, whatever the file has.
def load_colours(path)
  pixels = Rumo.load_png(path)
  pixels = pixels.expand_dims(2) if pixels.ndim == 2
  pixels[true, true, pixels.shape.last < 3 ? [0, 0, 0] : 0..2] / Float(pixels.class::MAX)
end

abort "Usage: ruby #{$PROGRAM_NAME} [IN.png] OUT.png" unless ARGV.size.between?(1, 2)
image = ARGV.size == 2 ? load_colours(ARGV.first) : discs

bell = Rumo::NMath.exp(-(Rumo::DFloat.linspace(-2, 2, 9)**2) / 2)
kernel = (bell.outer(bell) / (bell.sum**2)).expand_dims(2)
blurred = image.pad([[4, 4], [4, 4], [0, 0]], mode: :edge).convolve(kernel, mode: :valid)
edges = Rumo::NMath.hypot(*blurred.gradient(axis: [0, 1])) * 8

panels = Rumo::NArray.concatenate([image, blurred, edges], axis: 1)
Rumo.save_png(ARGV.last, Rumo::UInt8.cast((panels.clip(0, 1) * 255).round))
