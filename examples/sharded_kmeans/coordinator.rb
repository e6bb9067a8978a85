# frozen_string_literal: true

require "securerandom"
require_relative "shard_job"

# Has Sidekiq's workers reduce the shards, a round at a time. Sidekiq forgets the jobs of a worker that is killed, so
# a shard counts as done only when its total is in Redis.
class Coordinator
  # The workers gave no result for too long.
  class Stalled < StandardError; end

  POLL_SECONDS = 0.05

  # After `patience` seconds without a result, the missing shards are enqueued again. After `attempts` such waits in
  # a row, the fit fails.
  def initialize(paths, patience: 60, attempts: 5)
    @paths = paths
    @patience = patience
    @attempts = attempts
    @fit_id = SecureRandom.hex(8)
  end

  # The total of each shard, in the order of the shards.
  def totals(centroids, number)
    round = Round.new(@fit_id, number)
    shards = @paths.each_index.to_a
    round.open(centroids) do
      complete(round, number, shards)
      shards.map { |shard| round.total(shard) }
    end
  end

  private

  def complete(round, number, missing)
    fruitless = 0
    until missing.empty?
      raise Stalled, "no worker reduced #{@paths.values_at(*missing).join(", ")}" if fruitless == @attempts

      missing.each { |shard| ShardJob.perform_async(@fit_id, number, shard, @paths[shard]) }
      left = wait_while_results_come(round, missing)
      warn "Round #{number} still lacks the shards #{left}" if left.any?
      fruitless = left == missing ? fruitless + 1 : 1
      missing = left
    end
  end

  # Gives the shards that are missing when the results stop.
  def wait_while_results_come(round, missing)
    deadline = now + @patience
    while missing.any? && now < deadline
      sleep POLL_SECONDS
      left = round.missing(missing)
      deadline = now + @patience if left != missing
      missing = left
    end
    missing
  end

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
end
