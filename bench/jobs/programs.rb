# frozen_string_literal: true

about "Whole programs, with their loops and temporaries, written the same way for each library."

# The Ruby code is made from that of one step, which gives the new coefficients.
regression = lambda do |step|
  "fit = prices * 0\n200.times { fit = #{step} }\nfit"
end
descent = "fit - 0.002 * (1 / (1 + NMath.exp(-sheet.dot(fit))) - outcomes).dot(sheet)"
regression_in_numpy = <<~PYTHON
  fit = prices * 0
  for _ in range(200):
      fit = fit - 0.002 * ((1 / (1 + np.exp(-(sheet @ fit))) - outcomes) @ sheet)
  fit
PYTHON
job "logistic regression, 200 steps on 200 x 24", regression.call(descent), regression_in_numpy
job "the same, each step in a scope", regression.call("Rumo.scope { #{descent} }"), regression_in_numpy, numo: false

job "game of life, 30 generations of UInt8 128 x 128", <<~RUBY, <<~PYTHON
  board = cells.dup
  30.times do
    strips = board[0..-3, true] + board[1..-2, true] + board[2.., true]
    around = strips[true, 0..-3] + strips[true, 1..-2] + strips[true, 2..]
    board[1..-2, 1..-2] = around.eq(3) | (around.eq(4) & board[1..-2, 1..-2].eq(1))
  end
  board
RUBY
  board = cells.copy()
  for _ in range(30):
      strips = board[:-2] + board[1:-1] + board[2:]
      around = strips[:, :-2] + strips[:, 1:-1] + strips[:, 2:]
      board[1:-1, 1:-1] = (around == 3) | ((around == 4) & (board[1:-1, 1:-1] == 1))
  board
PYTHON

job "pendulums, 100 steps of 5000", <<~RUBY, <<~PYTHON
  angle = bids - 1
  speed = asks * 0
  100.times do
    speed -= 0.01 * (9.81 * NMath.sin(angle) + 0.1 * speed)
    angle += 0.01 * speed
  end
  angle
RUBY
  angle = bids - 1
  speed = asks * 0
  for _ in range(100):
      speed = speed - 0.01 * (9.81 * np.sin(angle) + 0.1 * speed)
      angle = angle + 0.01 * speed
  angle
PYTHON

job "price an option on a binomial tree, 500 levels", <<~RUBY, <<~PYTHON
  stock = 100 * NMath.exp(0.01 * DFloat.new(501).seq(-500, 2))
  worth = DFloat.maximum(105 - stock, 0)
  500.times do
    stock = stock[1..] * Math.exp(-0.01)
    worth = DFloat.maximum(0.4999 * (worth[1..] + worth[..-2]), 105 - stock)
  end
  worth
RUBY
  stock = 100 * np.exp(0.01 * np.arange(-500, 501, 2))
  worth = np.maximum(105 - stock, 0)
  for _ in range(500):
      stock = stock[1:] * np.exp(-0.01)
      worth = np.maximum(0.4999 * (worth[1:] + worth[:-1]), 105 - stock)
  worth
PYTHON

job "all shortest paths, 120 towns", <<~RUBY, <<~PYTHON
  best = roads
  120.times { |via| best = DFloat.minimum(best, best[true, via..via] + best[via, true]) }
  best
RUBY
  best = roads
  for via in range(120):
      best = np.minimum(best, best[:, via:via + 1] + best[via])
  best
PYTHON

job "mixture of 4 Gaussians, 10 rounds on 5000", <<~RUBY, <<~PYTHON
  centres = DFloat[[1.1], [1.4], [1.6], [1.9]]
  spreads = DFloat.new(4, 1).fill(0.05)
  10.times do
    shares = NMath.exp(-(bids - centres)**2 / (2 * spreads)) / NMath.sqrt(spreads)
    shares /= shares.sum(axis: 0)
    masses = shares.sum(axis: 1, keepdims: true)
    centres = (shares * bids).sum(axis: 1, keepdims: true) / masses
    spreads = (shares * (bids - centres)**2).sum(axis: 1, keepdims: true) / masses
  end
  [centres, spreads]
RUBY
  centres = np.array([[1.1], [1.4], [1.6], [1.9]])
  spreads = np.full((4, 1), 0.05)
  for _ in range(10):
      shares = np.exp(-(bids - centres)**2 / (2 * spreads)) / np.sqrt(spreads)
      shares = shares / shares.sum(axis=0)
      masses = shares.sum(axis=1, keepdims=True)
      centres = (shares * bids).sum(axis=1, keepdims=True) / masses
      spreads = (shares * (bids - centres)**2).sum(axis=1, keepdims=True) / masses
  [centres, spreads]
PYTHON

job "edges of an image, 540 x 960", <<~RUBY, <<~PYTHON
  grey = (image[(0..) % 2, (0..) % 2, true] * gains).sum(axis: 2)
  slope_down = grey[2.., 1..-2] - grey[0..-3, 1..-2]
  slope_across = grey[1..-2, 2..] - grey[1..-2, 0..-3]
  strength = NMath.sqrt(slope_down**2 + slope_across**2)
  strength / strength.max
RUBY
  grey = (image[::2, ::2] * gains).sum(axis=2)
  slope_down = grey[2:, 1:-1] - grey[:-2, 1:-1]
  slope_across = grey[1:-1, 2:] - grey[1:-1, :-2]
  strength = np.sqrt(slope_down**2 + slope_across**2)
  strength / strength.max()
PYTHON
