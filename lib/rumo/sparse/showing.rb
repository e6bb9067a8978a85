# frozen_string_literal: true

module Rumo
  # Sparse matrices for people to read.
  class Sparse
    SHOWN_ENTRIES = 10
    private_constant :SHOWN_ENTRIES

    def inspect
      heading = "#{self.class}(#{dtype.name.split("::").last})#shape=[#{shape.join(",")}], " \
                "#{nnz} #{nnz == 1 ? "entry" : "entries"} in compressed #{compression}"
      lines = first_entries(SHOWN_ENTRIES).map { |row, column, value| "  [#{row}, #{column}] #{value}" }
      [heading, *lines, *("  ..." if nnz > SHOWN_ENTRIES)].join("\n")
    end
    alias to_s inspect
  end
end
