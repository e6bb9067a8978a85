# frozen_string_literal: true

require "tmpdir"
require_relative "test_helper"
require_relative "support/examples"

# Runs the Ruby blocks of the README and the manual. The blocks of one page share their variables.
class DocsTest < Minitest::Test
  include Examples

  ROOT = File.expand_path("..", __dir__)
  PAGES = Dir.glob(["README.md", "docs/*.md"], base: ROOT)

  # A block that starts by naming a file shows that file's contents, and is not a program.
  FILE_CONTENTS = %r{\A# (Gemfile|[\w/]+\.\w+)$}

  PAGES.each do |page|
    text = File.read(File.join(ROOT, page), encoding: "UTF-8")
    blocks = text.scan(/^```ruby\n(.*?)^```$/m).flatten.grep_v(FILE_CONTENTS)
    links = text.scan(/\]\((?!https?:)([^)#]+)/).flatten

    define_method("test_examples_of_#{page}") { run_page(blocks) } if blocks.any?

    next if links.empty?

    define_method("test_links_of_#{page}") do
      assert_empty(links.reject { |link| File.exist?(File.join(ROOT, File.dirname(page), link)) })
    end
  end

  private

  def run_page(blocks)
    scope = empty_scope
    Dir.mktmpdir do |folder|
      Dir.chdir(folder) { keeping_settings { capture_io { blocks.each { |block| run_example(block, scope) } } } }
    end
  end
end
