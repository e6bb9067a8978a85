# frozen_string_literal: true

require "open3"
require_relative "support/server_test_case"
require_relative "../../examples/sharded_kmeans/kmeans"

# Runs examples/sharded_kmeans on Sidekiq, with a Redis of its own.
class SidekiqCases < ServerTestCase
  CLUSTERS = 5
  ROUNDS = 6
  SHARD_SIZES = [9000, 4000, 12_000, 1, 7000, 10_000].freeze

  def setup
    super
    @shards = save_shards
    redis = start("redis", "redis-server", "--port", "0", "--unixsocket", socket, "--save", "", "--dir", @folder)
    wait_for("Redis was ready", needed: [redis]) { redis.output.match?(/ready to accept connections/i) }
  end

  def test_a_fit_outlives_a_worker_that_is_killed_with_a_job
    workers = start_workers(2, "FATAL_JOB" => "3 2")
    fit = start_fit("--patience", "2", "--attempts", "90")

    assert_predicate status_of(fit), :success?
    killed, survivors = workers.partition(&:status)

    assert_equal([Signal.list["KILL"]], killed.map { |worker| worker.status.termsig })
    assert_includes fit.output, "Round 3 still lacks"
    assert_includes survivors.first.output, "Finished round 3, shard 2"
    assert_includes fit.output, "Round #{ROUNDS}"
    assert_equal fit_in_this_process.to_binary, Rumo.load_npy(path("centroids.npy")).to_binary
    assert_empty keys_of_rounds
  end

  # With no worker at first, every job is enqueued several times, and most copies run after their shard is done.
  def test_jobs_that_run_twice_change_nothing
    fit = start_fit("--patience", "0.1", "--attempts", "1800")
    wait_for("jobs were enqueued again", needed: [fit]) { fit.output.scan("Round 1 still lacks").size >= 3 }
    worker, = start_workers(1)

    assert_predicate status_of(fit), :success?
    assert_operator worker.output.scan("Finished round 1,").size, :>, @shards.size
    assert_equal fit_in_this_process.to_binary, Rumo.load_npy(path("centroids.npy")).to_binary
    assert_empty keys_of_rounds
  end

  def test_a_shard_that_no_worker_can_reduce_ends_the_fit
    File.write(@shards.last, "not an array")
    start_workers(1)
    fit = start_fit("--patience", "0.5", "--attempts", "2")

    refute_predicate status_of(fit), :success?
    assert_match(/Cannot fit: no worker reduced .*#{Regexp.escape(@shards.last)}$/, fit.output)
    refute_path_exists path("centroids.npy")
    assert_empty keys_of_rounds
  end

  def test_the_shards_give_the_centroids_of_all_their_points_together
    points = Rumo::DFloat.cast(Rumo::NArray.vstack(@shards.map { |shard| Rumo.load_npy(shard) }))
    centroids = first_centroids
    ROUNDS.times do
      distances = centroids.each_over_axis.map { |centroid| (points - centroid).norm(axis: 1) }
      nearest = Rumo::NArray.stack(distances).argmin(axis: 0)
      centroids = Rumo::NArray.stack(Array.new(CLUSTERS) { |k| points[nearest.eq(k).where, true].mean(axis: 0) })
    end

    assert_cells cells_of(centroids), fit_in_this_process, shape: centroids.shape, tolerance: 1e-10
  end

  private

  def socket = path("redis.sock")

  def redis_url = { "REDIS_URL" => "unix://#{socket}" }

  # The clouds overlap, so that the centroids are still moving in the last round.
  def save_shards
    random = Rumo::RandomGenerator.new(1)
    centres = random.normal(CLUSTERS, 8)
    SHARD_SIZES.map.with_index do |size, number|
      points = centres.gather(random.choice(CLUSTERS, size)) + random.normal(size, 8)
      path("shard#{number}.npy").tap { |shard| Rumo.save_npy(shard, number.odd? ? Rumo::SFloat.cast(points) : points) }
    end
  end

  def start_workers(count, env = {})
    workers = Array.new(count) do |number|
      start("worker#{number}", "sidekiq", "-r", "./test/servers/support/fatal_job.rb", "-q", "kmeans", "-c", "2",
            env: redis_url.merge(env))
    end
    wait_for("the workers were ready", needed: workers) { workers.all? { |worker| worker.output.match?(/^Ready$/) } }
    workers
  end

  def start_fit(*options)
    start("fit", RbConfig.ruby, "examples/sharded_kmeans/fit.rb", "--clusters", CLUSTERS.to_s, "--rounds", ROUNDS.to_s,
          "--output", path("centroids.npy"), *options, *@shards, env: redis_url)
  end

  def first_centroids = KMeans.first_centroids(@shards.first, CLUSTERS)

  def fit_in_this_process
    KMeans.fit(first_centroids, rounds: ROUNDS) { |centroids| @shards.map { |shard| KMeans.reduce(shard, centroids) } }
  end

  def keys_of_rounds
    output, status = Open3.capture2e("redis-cli", "-s", socket, "--scan", "--pattern", "kmeans:*")

    assert_predicate status, :success?, output
    output.split
  end
end
