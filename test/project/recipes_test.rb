# frozen_string_literal: true

require "json"
require "open3"
require_relative "../test_helper"
require_relative "../support/examples"
require_relative "../support/files"
require_relative "../../examples/semantic_search"

# Runs the programs in examples/, and holds the manual to them.
class RecipesTest < RumoTest
  include Files

  def test_the_manual_quotes_the_programs
    manual = Examples::PAGES.map { |page| Examples.text_of(page) }.join
    quotes = manual.scan(%r{^```ruby\n# (examples/[\w/]+\.rb)\n(.*?)^```$}m)

    assert_operator quotes.size, :>=, 6
    quotes.each { |file, code| assert_includes Examples.text_of(file), code }
  end

  def test_semantic_search
    assert_equal [42, 7], JSON.parse(output_of("semantic_search")).fetch("ids")
  end

  def test_a_search_with_a_bad_request_is_told_why
    Rumo.save_safetensors(path("index"), embeddings: Rumo::SFloat.eye(3), ids: [7, 8, 9])
    search = SemanticSearch.new(path("index"))
    good, *bad = ['{"embedding": [0, 3, 4], "count": 2}', '{"embedding": [1]}', "{", "{}"].map do |body|
      search.call("rack.input" => StringIO.new(body)).values_at(0, 2).flatten
    end

    assert_equal [200, '{"ids":[9,8],"scores":[0.8,0.6]}'], good
    assert_equal([[400, ["error"]]] * 3, bad.map { |status, body| [status, JSON.parse(body).keys] })
  end

  def test_training_a_network
    assert_operator output_of("train_network")[/\d+/].to_i, :>=, 97
  end

  def test_classifying_text
    assert_operator output_of("classify_text")[/\d+/].to_i, :>=, 90
  end

  def test_spectrum_and_fit
    assert_includes Examples.text_of("docs/recipes.md"), output_of("spectrum_and_fit")
  end

  def test_image_filter
    output_of("image_filter", path("drawn.png"))
    Rumo.save_png(path("grey.png"), Rumo::UInt16.new(5, 4).fill(0xffff))
    output_of("image_filter", path("grey.png"), path("filtered.png"))
    shown = Rumo.load_png(File.join(Examples::ROOT, "docs/image_filter.png"))

    assert Rumo.load_png(path("drawn.png")).allclose?(shown, atol: 1)
    assert_equal ([255] * 8) + ([0] * 4), Rumo.load_png(path("filtered.png"))[2, true, 1].to_a
  end

  private

  def output_of(name, *arguments)
    command = [RbConfig.ruby, "-w", "-Ilib", "examples/#{name}.rb", *arguments]
    output, status = Open3.capture2e({ "RUMO_STRICT" => "1" }, *command, chdir: Examples::ROOT)

    assert_predicate status, :success?, output
    output
  end
end
