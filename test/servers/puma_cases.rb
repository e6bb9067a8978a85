# frozen_string_literal: true

require "json"
require "net/http"
require_relative "support/server_test_case"

# Runs examples/search_server under Puma, with the example's own settings.
class PumaCases < ServerTestCase
  DOCUMENTS = 40_000
  WIDTH = 32
  COUNT = 3
  CLIENTS = 8

  WARM_UP_REQUESTS = 2000
  MEASURED_REQUESTS = 4000
  # Keeping each request's scores would cost forty times as much.
  MOST_GROWTH_KB = 16 * 1024

  Reply = Struct.new(:query, :status, :body, :worker, :thread)

  RANDOM = Rumo::RandomGenerator.new(1)
  VECTORS = RANDOM.normal(DOCUMENTS, WIDTH, type: Rumo::SFloat)
  EMBEDDINGS = VECTORS / VECTORS.norm(axis: 1, keepdims: true)
  QUERIES = RANDOM.normal(12, WIDTH).to_a

  # The best scores of each query with their rows, from Ruby's own arithmetic.
  BEST = EMBEDDINGS.to_a.then do |rows|
    QUERIES.to_h do |query|
      length = Math.sqrt(query.sum { |x| x * x })
      scores = rows.map { |row| row.zip(query).sum { |x, y| x * y } / length }
      [query, scores.each_with_index.max(COUNT)]
    end
  end

  def setup
    super
    save_index(first_id: 0)
    env = { "SEARCH_INDEX" => path("index.safetensors"), "PORT" => "0", "RUMO_THREADS" => "2" }
    @puma = start("puma", "puma", "-C", "examples/search_server/puma.rb", "test/servers/support/watched.ru", env:)
    wait_for_workers(2)
    @port = Integer(@puma.output[%r{Listening on http://127\.0\.0\.1:(\d+)}, 1])
  end

  def test_answers_are_right_and_memory_stays_flat
    ask_concurrently(WARM_UP_REQUESTS)
    before = workers.sum { |pid| private_kilobytes(pid) }
    replies = ask_concurrently(MEASURED_REQUESTS)
    after = workers.sum { |pid| private_kilobytes(pid) }
    puts "\nThe workers' own memory went from #{before} to #{after} KB over #{MEASURED_REQUESTS} requests."

    assert_includes @puma.output, "Preloading application"
    replies.each { |reply| assert_right reply, first_id: 0 }
    assert_equal workers.sort, replies.map(&:worker).uniq.sort
    assert_operator replies.uniq { |reply| [reply.worker, reply.thread] }.size, :>, workers.size
    assert_operator after - before, :<, MOST_GROWTH_KB
  end

  def test_a_bad_request_is_refused_and_does_no_harm
    replies = [[1, 2], [0] * WIDTH, "text", nil].map { |query| ask(query) }

    assert_equal([[400, ["error"]]] * 4, replies.map { |reply| [reply.status, reply.body.keys] })
    ask_concurrently(40).each { |reply| assert_right reply, first_id: 0 }
    assert_stops_cleanly
  end

  def test_a_restart_under_load_loses_no_request_and_takes_up_a_new_index
    old_workers = workers
    save_index(first_id: DOCUMENTS)
    replies = ask_concurrently(40)
    replies += asking_meanwhile do
      @puma.signal(:USR2)
      wait_for_workers(4)
    end
    replies += ask_concurrently(40)

    replies.each { |reply| assert_right reply, first_id: old_workers.include?(reply.worker) ? 0 : DOCUMENTS }
    assert_empty replies.last(40).map(&:worker) & old_workers
    assert_stops_cleanly
  end

  private

  def save_index(first_id:)
    Rumo.save_safetensors(path("index.safetensors"), embeddings: EMBEDDINGS,
                                                     ids: Rumo::Int32.new(DOCUMENTS).seq(first_id))
  end

  # Every worker that has booted so far.
  def workers = @puma.output.scan(/Worker \d+ \(PID: (\d+)\) booted/).flatten.map(&:to_i)

  def wait_for_workers(count) = wait_for("#{count} workers had booted", needed: [@puma]) { workers.size >= count }

  # The mapped index is left out, as it belongs to the system's cache of files.
  def private_kilobytes(pid) = Integer(File.read("/proc/#{pid}/status")[/^RssAnon:\s*(\d+) kB/, 1])

  def ask(query)
    response = Net::HTTP.start("127.0.0.1", @port, nil, read_timeout: DEADLINE_SECONDS) do |http|
      http.post("/", JSON.generate({ embedding: query, count: COUNT }), "content-type" => "application/json")
    end
    Reply.new(query, response.code.to_i, JSON.parse(response.body), response["x-worker"].to_i, response["x-thread"])
  end

  def ask_concurrently(total)
    clients = Array.new(CLIENTS) do |client|
      Thread.new { QUERIES.rotate(client).cycle.first(total / CLIENTS).map { |query| ask(query) } }
    end
    clients.flat_map(&:value)
  end

  def asking_meanwhile
    done = false
    load = Thread.new { [].tap { |replies| replies.concat(ask_concurrently(40)) until done } }
    begin
      yield
    ensure
      done = true
    end
    load.value
  end

  def assert_right(reply, first_id:)
    scores, rows = BEST.fetch(reply.query).transpose

    assert_equal [200, rows.map { |row| first_id + row }], [reply.status, reply.body["ids"]]
    scores.zip(reply.body["scores"]) { |expected, actual| assert_in_delta expected, actual, 1e-5 }
  end

  def assert_stops_cleanly
    @puma.signal(:INT)

    assert_predicate status_of(@puma), :success?
    assert_empty(workers.select { |pid| File.exist?("/proc/#{pid}") })
    refute_match(/error|warning|\[BUG\]|panicked|timed out/i, @puma.output)
  end
end
