# frozen_string_literal: true

require "rumo"

# K-means over shards: .npy files that each hold a matrix with one point in each row. It knows nothing of queues.
module KMeans
  # What one shard adds to a round: for each centroid, the sum of the points nearest to it, and then their count.
  def self.reduce(path, centroids)
    Rumo.scope do
      points = Rumo.load_npy(path, mmap: true)
      nearest = ((points.expand_dims(1) - centroids)**2).sum(axis: 2).argmin(axis: 1)
      sums = centroids.new_zeros.scatter_add(nearest, points)
      Rumo::NArray.column_stack([sums, nearest.bincount(minlength: centroids.shape.first)])
    end
  end

  # Moves the centroids until they rest, or for at most `rounds`. The block takes the centroids and the number of the
  # round, and gives what `reduce` makes of each shard.
  def self.fit(centroids, rounds:)
    1.upto(rounds) do |round|
      moved = move(centroids, yield(centroids, round))
      break if moved == centroids

      centroids = moved
    end
    centroids
  end

  # Floats that are added in another order round differently, so `totals` must be in the order of the shards.
  def self.move(centroids, totals)
    total = totals.inject(:+)
    counts = total[true, -1..]
    Rumo.where(counts > 0, total[true, ...-1] / counts, centroids)
  end
  private_class_method :move

  # Points at even steps through a shard.
  def self.first_centroids(path, count)
    points = Rumo.load_npy(path, mmap: true)
    raise ArgumentError, "#{path} is not a matrix" unless points.ndim == 2
    raise ArgumentError, "#{path} has fewer than #{count} points" if points.shape[0] < count

    Rumo::DFloat.cast(points[Rumo::Int64.new(count).seq * points.shape[0] / count, true])
  end
end
