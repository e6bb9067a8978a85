# frozen_string_literal: true

require "fileutils"
require_relative "reference"
require_relative "signatures"

module RumoGenerator
  # The generated files that are committed. Their folders hold nothing else.
  class Outputs
    FOLDERS = { signatures: "sig/generated", reference: "docs/api" }.freeze

    def initialize(table = Table.new, root: File.expand_path("../../..", __dir__))
      @root = root
      @files = {
        **Signatures.files(table).transform_keys { |name| File.join(FOLDERS[:signatures], name) },
        **Reference.new(table).files.transform_keys { |name| File.join(FOLDERS[:reference], name) }
      }
    end

    # The paths that are missing, out of date or left over.
    def stale
      present = FOLDERS.values.flat_map { |folder| Dir.glob("#{folder}/*", base: @root) }
      (@files.keys | present).reject { |path| @files[path] == read(path) }
    end

    # Brings the files up to date, and returns the paths that changed.
    def write
      stale.each do |path|
        target = File.join(@root, path)
        FileUtils.mkdir_p(File.dirname(target))
        @files.key?(path) ? File.write(target, @files[path]) : File.delete(target)
      end
    end

    private

    def read(path)
      source = File.join(@root, path)
      File.read(source, encoding: "UTF-8") if File.exist?(source)
    end
  end
end
