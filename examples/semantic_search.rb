# frozen_string_literal: true

# A Rack application that finds the stored embeddings most like a query.
#
#   ruby examples/semantic_search.rb    # makes up some embeddings, and answers one request
#
# A request is JSON such as {"embedding": [0.1, ...], "count": 3}.

require "json"
require "rumo"

# Its file holds `embeddings`, rows of length 1, and their `ids`. Being mapped, it is shared by all workers.
class SemanticSearch
  def initialize(path)
    @embeddings, @ids = Rumo.load_safetensors(path, mmap: true).fetch_values("embeddings", "ids")
  end

  def call(env)
    request = JSON.parse(env["rack.input"].read)
    Rumo.scope { reply(200, nearest(request.fetch("embedding"), request.fetch("count", 5))) }
  rescue StandardError => e
    reply(400, error: e.message)
  end

  private

  def nearest(embedding, count)
    query = Rumo::SFloat.cast(embedding)
    scores, rows = @embeddings.dot(query / query.norm).top_k(count)
    { ids: @ids[rows], scores: }
  end

  def reply(status, body) = [status, { "content-type" => "application/json" }, [JSON.generate(body)]]
end

if $PROGRAM_NAME == __FILE__
  require "stringio"
  require "tmpdir"

  vectors = Rumo::RandomGenerator.new(1).normal(20_000, 384, type: Rumo::SFloat)
  Dir.mktmpdir do |folder|
    path = File.join(folder, "documents.safetensors")
    Rumo.save_safetensors(path, embeddings: vectors / vectors.norm(axis: 1, keepdims: true),
                                ids: Rumo::Int32.new(20_000).seq(1))
    request = JSON.generate({ embedding: vectors[41, true] + (vectors[6, true] / 2), count: 2 })
    puts SemanticSearch.new(path).call("rack.input" => StringIO.new(request)).last
  end
end
