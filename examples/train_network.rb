# frozen_string_literal: true

# Trains a network with one hidden layer to tell three spirals apart.
#
#   ruby examples/train_network.rb

require "rumo"

rng = Rumo::RandomGenerator.new(7)
labels = rng.integers(1500, high: 3)
radii = rng.uniform(1500, low: 0.1)
angles = (labels * 2 * Math::PI / 3) + (radii * 5) + rng.normal(1500, std: 0.15)
points = Rumo::NArray.stack([radii * Rumo::NMath.cos(angles), radii * Rumo::NMath.sin(angles)], axis: 1)
targets = Rumo::DFloat.eye(3).gather(labels)

def forward(inputs, (weights1, bias1, weights2, bias2))
  hidden = Rumo::NMath.tanh(inputs.dot(weights1) + bias1)
  [hidden, (hidden.dot(weights2) + bias2).softmax(axis: 1)]
end

# Of the mean cross-entropy, for each parameter.
def gradients(inputs, targets, parameters)
  hidden, chances = forward(inputs, parameters)
  outer = (chances - targets) / inputs.shape.first
  inner = outer.dot(parameters[2].transpose) * (1 - (hidden**2))
  [inputs.transpose.dot(inner), inner.sum(axis: 0), hidden.transpose.dot(outer), outer.sum(axis: 0)]
end

parameters = [rng.normal(2, 32, std: 2), rng.normal(32), rng.normal(32, 3, std: 0.1), Rumo::DFloat.zeros(3)]
3000.times do
  # The scope frees all that a step makes, but for the new parameters that it returns.
  parameters = Rumo.scope do
    batch = rng.choice(1000, 64)
    slopes = gradients(points.gather(batch), targets.gather(batch), parameters)
    parameters.zip(slopes).map { |parameter, slope| parameter - (0.5 * slope) }
  end
end

guesses = forward(points[1000.., true], parameters).last.argmax(axis: 1)
puts "Right for #{(100 * guesses.eq(labels[1000..]).mean).round}% of the points that it has not seen."
