# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/examples"
require_relative "../../ext/rumo/gen/anchors"

# Runs the Ruby blocks of the README and the manual. The blocks of one page share their variables.
# Follows the links too, and those of the reference.
class DocsTest < Minitest::Test
  include Examples

  PAGES.each do |page|
    blocks = Examples.blocks_of(page)
    define_method("test_examples_of_#{page}") { run_page(blocks) } if blocks.any?
  end

  [*PAGES, *Dir.glob("docs/api/*.md", base: ROOT)].each do |page|
    links = Examples.text_of(page).gsub(/^```.*?^```$/m, "").scan(/\]\((?!https?:)([^)]+)\)/).flatten
    next if links.empty?

    define_method("test_links_of_#{page}") { assert_empty(links.reject { |link| leads_somewhere?(link, page) }) }
  end

  private

  def leads_somewhere?(link, page)
    file = link[/\A[^#]+/]
    fragment = link[/#.*/]
    target = file ? File.join(File.dirname(page), file) : page
    File.exist?(File.join(ROOT, target)) && (fragment.nil? || fragments_of(target).include?(fragment))
  end

  def fragments_of(page)
    anchors = RumoGenerator::Anchors.new
    Examples.text_of(page).gsub(/^```.*?^```$/m, "").scan(/^#+ (.*)$/).map { |(heading)| anchors.add(heading) }
  end

  def run_page(blocks)
    scope = empty_scope
    in_new_folder { keeping_settings { capture_io { blocks.each { |block| run_example(block, scope) } } } }
  end
end
