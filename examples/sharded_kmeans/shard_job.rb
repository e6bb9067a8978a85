# frozen_string_literal: true

require_relative "kmeans"
require_relative "round"

# Reduces one shard for one round. It may run twice, or late, with no harm done.
class ShardJob
  include Sidekiq::Job

  # The coordinator asks again for whatever is missing, whether its job failed or its worker died.
  sidekiq_options queue: "kmeans", retry: false

  def perform(fit_id, number, shard, path)
    round = Round.new(fit_id, number)
    centroids = round.centroids
    return if centroids.nil? || round.total(shard)

    round.record(shard, KMeans.reduce(path, centroids))
  end
end
