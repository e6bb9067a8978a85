# frozen_string_literal: true

module RumoGenerator
  # Reads docs/numpy.md, the one place that says which call of Rumo's does what one of NumPy's does.
  class NumpyPage
    PATH = File.expand_path("../../../docs/numpy.md", __dir__)
    ROW = /^\| (`.*`) \| (`.*`) \|$/

    # Two calls, and the title of the section that pairs them.
    Equivalent = Struct.new(:numpy, :rumo, :section)

    def initialize(text = File.read(PATH, encoding: "UTF-8"))
      @text = text
    end

    def equivalents
      @text.split(/^## /).flat_map do |section|
        title = section.lines.first.chomp
        section.scan(ROW).flat_map { |cells| pairs_in(cells) }.map { |numpy, rumo| Equivalent.new(numpy, rumo, title) }
      end
    end

    private

    def pairs_in(cells)
      numpy, rumo = cells.map { |cell| cell.scan(/`(.+?)`/).map { |(call)| call.gsub("\\|", "|") } }
      raise ArgumentError, "docs/numpy.md: the calls in #{cells.first} do not pair up" unless numpy.size == rumo.size

      numpy.zip(rumo)
    end
  end
end
