# frozen_string_literal: true

# Finds the tones in a noisy, drifting series, and fits their amplitudes.
#
#   ruby examples/spectrum_and_fit.rb

require "rumo"

rate = 1000
time = Rumo::NArray.linspace(0, 4, 4 * rate, endpoint: false)
turns = time * 2 * Math::PI
tones = (1.5 * Rumo::NMath.sin(50 * turns)) + (0.5 * Rumo::NMath.cos(120 * turns))
series = tones + (0.8 * time) + Rumo::RandomGenerator.new(3).normal(time.size)

# The drift would swamp the low frequencies, so it is taken out first.
spectrum = Rumo::FFT.rfft(series - time.polyfit(series, 1).polyval(time)).abs
frequencies = Rumo::FFT.rfftfreq(time.size, d: 1.0 / rate)[spectrum.top_k(2).last]

phases = turns.outer(frequencies)
terms = Rumo::NArray.column_stack([Rumo::NMath.sin(phases), Rumo::NMath.cos(phases), time, time.new_ones])
fit, = Rumo::Linalg.lstsq(terms, series)

puts "Frequencies: #{frequencies}"
puts "Amplitudes:  #{Rumo::NMath.hypot(fit[0..1], fit[2..3]).to_s(precision: 1)}"
puts "Drift:       #{fit[4].round(1)} a second"
