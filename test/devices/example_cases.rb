# frozen_string_literal: true

require_relative "../../ext/rumo/gen/table"
require_relative "../support/examples"
require_relative "support/device_test_case"

# The examples of the reference, with their arrays on the device.
class DeviceExampleCases < DeviceTestCase
  include Examples

  # A literal waits on the CPU until the device needs it, which would hide a method that reads it there.
  module UploadedLiterals
    def [](...) = Thread.current[:uploads_literals] ? super.compute : super
  end
  Rumo::NArray.singleton_class.prepend(UploadedLiterals)

  ROWS = RumoGenerator::Table.new.topics.reject { |topic| %w[devices files settings].include?(topic.slug) }
                             .flat_map(&:operations).select(&:example).to_h { |row| [row.example, row] }

  # What an example does only to show its result.
  READING_BACK = /\.to_a|\.map\(&:to_a\)|\.to_binary\.bytes/

  def test_examples_hold_and_the_listed_methods_download_nothing
    each_case(ROWS.keys) do |example|
      Rumo.with_device(DEVICE) do
        run_example(example)
        assert_no_download(example) if ROWS.fetch(example).gpu?
      end
    end
  end

  private

  def assert_no_download(example)
    before = Rumo.transfers(:download)
    Thread.current[:uploads_literals] = true
    empty_scope.eval(example.gsub(READING_BACK, ""))

    assert_equal before, Rumo.transfers(:download)
  ensure
    Thread.current[:uploads_literals] = nil
  end
end
