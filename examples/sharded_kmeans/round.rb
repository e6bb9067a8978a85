# frozen_string_literal: true

require "rumo"
require "sidekiq"
require "stringio"

# One round of one fit, as a hash in Redis: the centroids, and the total of each shard that has been reduced.
class Round
  # What a coordinator leaves behind when it is killed expires after so many seconds.
  LIFETIME = 24 * 60 * 60

  # A job that ends after its round must not bring the hash back.
  RECORD_IF_OPEN = <<~LUA
    if redis.call("EXISTS", KEYS[1]) == 1 then redis.call("HSETNX", KEYS[1], ARGV[1], ARGV[2]) end
  LUA

  def initialize(fit_id, number)
    @key = "kmeans:#{fit_id}:#{number}"
  end

  # Offers the centroids to jobs for as long as the block runs.
  def open(centroids)
    command("HSET", @key, "centroids", encode(centroids))
    command("EXPIRE", @key, LIFETIME)
    yield
  ensure
    command("DEL", @key)
  end

  # These are nil once the round is over.
  def centroids = read("centroids")
  def total(shard) = read(shard)

  def record(shard, total) = command("EVAL", RECORD_IF_OPEN, 1, @key, shard, encode(total))

  def missing(shards) = shards - command("HKEYS", @key).grep(/\A\d+\z/).map(&:to_i)

  private

  def command(*words) = Sidekiq.redis { |redis| redis.call(*words) }

  # The .npy format keeps every bit, and unlike Marshal it cannot run code when it is read.
  def encode(array) = StringIO.new.tap { |io| Rumo.save_npy(io, array) }.string

  def read(field)
    bytes = command("HGET", @key, field)
    Rumo.load_npy(StringIO.new(bytes)) if bytes
  end
end
