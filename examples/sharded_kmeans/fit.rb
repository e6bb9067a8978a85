# frozen_string_literal: true

# Fits k-means to .npy shards on Sidekiq's workers, which must see the shards under the same paths.
#
#   RUBYLIB=lib sidekiq -r ./examples/sharded_kmeans/shard_job.rb -q kmeans    # on each machine
#   ruby -Ilib examples/sharded_kmeans/fit.rb --clusters 8 --output centroids.npy shards/*.npy
#
# REDIS_URL tells both where Redis is.

require "optparse"
require_relative "coordinator"

options = { clusters: 8, rounds: 100, output: "centroids.npy" }
parser = OptionParser.new("Usage: #{$PROGRAM_NAME} [options] SHARD.npy...")
parser.on("--clusters COUNT", Integer, "How many centroids to find (8)")
parser.on("--rounds COUNT", Integer, "The most rounds to run (100)")
parser.on("--output FILE", "Where to save the centroids (centroids.npy)")
parser.on("--patience SECONDS", Float, "How long to wait for a result before asking again (60)")
parser.on("--attempts COUNT", Integer, "How many such waits in a row end the fit (5)")

begin
  paths = parser.parse(ARGV, into: options).map { |path| File.realpath(path) }
  abort parser.help if paths.empty? || !options.except(:output).values.all?(&:positive?)

  coordinator = Coordinator.new(paths, **options.slice(:patience, :attempts))
  start = KMeans.first_centroids(paths.first, options[:clusters])
  centroids = KMeans.fit(start, rounds: options[:rounds]) do |current, round|
    puts "Round #{round}"
    coordinator.totals(current, round)
  end
  Rumo.save_npy(options[:output], centroids)
rescue OptionParser::ParseError, ArgumentError, SystemCallError, Coordinator::Stalled => e
  abort "Cannot fit: #{e.message}"
end
