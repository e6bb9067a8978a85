# frozen_string_literal: true

module Rumo
  class NArray
    # The excerpt of a vector or matrix as a table, with the numbers of its rows and columns.
    class HTMLTable
      EDGE = 10
      GAP = "…"

      def initialize(excerpt, caption)
        *rows, @columns = excerpt.places
        @rows = rows.first || [""]
        @cells = excerpt.cells
        @caption = caption
      end

      def to_s
        cells = @cells.dup
        heads = ["", *@columns].map { |column| tag("th", column) }
        rows = @rows.map do |row|
          [tag("th", row), *@columns.map { |column| tag("td", row && column && cells.shift) }]
        end
        ["<table>", tag("caption", @caption), *[heads, *rows].map do |row|
                                                "<tr>#{row.join}</tr>"
                                              end, "</table>"].join("\n")
      end

      private

      def tag(name, content) = "<#{name}>#{(content || GAP).to_s.encode(xml: :text)}</#{name}>"
    end
    private_constant :HTMLTable
  end
end
