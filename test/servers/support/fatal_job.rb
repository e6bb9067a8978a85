# frozen_string_literal: true

require_relative "../../../examples/sharded_kmeans/shard_job"

# Kills the first worker that takes the job in FATAL_JOB ("round shard"), while it holds that job. A signal from
# outside could not be sure of the moment.
class FatalJob
  def call(_instance, job, _queue)
    _fit_id, round, shard = job["args"]
    is_fatal = "#{round} #{shard}" == ENV.fetch("FATAL_JOB", nil)
    Process.kill(:KILL, Process.pid) if is_fatal && Sidekiq.redis { |redis| redis.incr("fatal jobs") } == 1
    yield
    puts "Finished round #{round}, shard #{shard}"
  end
end

Sidekiq.configure_server do |config|
  config.server_middleware { |chain| chain.add(FatalJob) }
  config.on(:startup) { puts "Ready" }
end
