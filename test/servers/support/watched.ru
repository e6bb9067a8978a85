# frozen_string_literal: true

# The example's application, whose replies also tell which worker and thread made them.

search = Rack::Builder.new_from_string(File.read("examples/search_server/config.ru"),
                                       File.expand_path("examples/search_server/config.ru"))

# An application may well compute while it loads, so Rumo's threads are running when Puma forks.
Rumo::DFloat.new(4_000_000).seq.sum

run(lambda do |env|
  status, headers, body = search.call(env)
  [status, { **headers, "x-worker" => Process.pid.to_s, "x-thread" => Thread.current.object_id.to_s }, body]
end)
