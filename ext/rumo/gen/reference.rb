# frozen_string_literal: true

require_relative "anchors"
require_relative "numpy_index"
require_relative "table"
require_relative "template"

module RumoGenerator
  # The API reference in Markdown: an index, and a page for each topic.
  class Reference
    include Template

    FAMILY_NAMES = {
      all: "every type", numbers: "every type but `Bit`", reals: "integers and floats", integers: "integers",
      signed: "signed integers", unsigned: "unsigned integers", floats: "floats", complexes: "complex types"
    }.freeze

    def initialize(table)
      @topics = table.topics.sort_by(&:title)
    end

    # The content of each page, by its file name.
    def files
      pages = topics.to_h do |topic|
        @topic = topic
        ["#{topic.slug}.md", render("topic.md")]
      end
      pages.merge("README.md" => render("index.md"), "on_device.md" => render("on_device.md"))
    end

    private

    attr_reader :topics, :topic

    def public_rows(holder) = holder.operations.reject(&:private?)

    def code(text) = "`#{text}`"

    def numpy_rows
      NumpyIndex.new(topics.flat_map { |topic| entries_of(topic) }).lines.map do |line|
        links = line.references.map { |entry| "[#{code(entry.heading)}](#{entry.link})" }
        calls = [line.name, line.equivalent.numpy, line.equivalent.rumo].map { |text| code(text) }
        [*calls, links.join(", ")].map { |cell| cell.gsub("|", "\\|") }
      end
    end

    def entries_of(topic)
      anchors = Anchors.new
      anchors.add(topic.title)
      topic.sections.select { |section| public_rows(section).any? }.flat_map do |section|
        anchors.add(section.title)
        public_rows(section).map do |operation|
          heading = heading(operation)
          NumpyIndex::Entry.new(topic, operation, heading, "#{topic.slug}.md#{anchors.add(heading)}")
        end
      end
    end

    # The method as documentation usually writes it: `sum`, `NArray.zeros`, `NMath.exp`. One that only element
    # types have is shown on one of them.
    def heading(operation)
      first = operation.places.first
      return operation.name if first.scope == :instance && !PLAIN_CLASSES.include?(first.owner)
      return "#{first.owner}##{operation.name}" if first.scope == :instance

      owners = operation.places.map(&:owner)
      "#{OTHER_OWNERS.value?(first.owner) || !owners.include?("DFloat") ? first.owner : "DFloat"}.#{operation.name}"
    end

    def availability(operation)
      return "On #{owners(operation.only)}." if operation.only.any?
      return "On #{owners(operation.on)}." unless operation.scope == :math

      "Also in the `Math` module of #{owners(operation.on - [:nmath])}."
    end

    def owners(words)
      return FAMILY_NAMES[:all] if words.include?(:narray)

      names = words.map { |word| FAMILY_NAMES[word] || code(OWNERS[word].first) }
      names.size > 1 ? "#{names[..-2].join(", ")} and #{names.last}".sub(/ and (?=.* and )/, ", ") : names.first
    end

    def notes(operation)
      aliases = "Also named #{operation.aliases.map { |name| code(name) }.join(", ")}." if operation.aliases.any?
      place = availability(operation) unless operation.on.all? { |word| named_in_heading?(OTHER_OWNERS[word]) }
      [place, aliases].compact.join(" ")
    end

    def named_in_heading?(owner) = MODULES.include?(owner) || PLAIN_CLASSES.include?(owner)

    def method_list(rows)
      rows.map { |operation| code(heading(operation)) }.uniq.join(" ").gsub("|", "\\|")
    end
  end
end
