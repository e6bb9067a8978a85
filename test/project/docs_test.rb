# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/examples"

# Runs the Ruby blocks of the README and the manual. The blocks of one page share their variables.
class DocsTest < Minitest::Test
  include Examples

  PAGES.each do |page|
    blocks = Examples.blocks_of(page)
    links = Examples.text_of(page).scan(/\]\((?!https?:)([^)#]+)/).flatten

    define_method("test_examples_of_#{page}") { run_page(blocks) } if blocks.any?

    next if links.empty?

    define_method("test_links_of_#{page}") do
      assert_empty(links.reject { |link| File.exist?(File.join(ROOT, File.dirname(page), link)) })
    end
  end

  private

  def run_page(blocks)
    scope = empty_scope
    in_new_folder { keeping_settings { capture_io { blocks.each { |block| run_example(block, scope) } } } }
  end
end
