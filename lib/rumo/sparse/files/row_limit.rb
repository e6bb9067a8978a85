# frozen_string_literal: true

module Rumo
  class Sparse
    # Every row takes memory, even an empty one, so a file of a few bytes could otherwise claim gigabytes.
    class RowLimit
      # These take 128 MB.
      ALWAYS_ALLOWED = 1 << 24
      ALLOWED_PER_ENTRY = 8

      def initialize(max_rows)
        raise TypeError, "max_rows: must be an Integer" unless max_rows in Integer | nil

        @max_rows = max_rows
      end

      def check(rows, entries)
        return if rows <= (@max_rows || [ALWAYS_ALLOWED, ALLOWED_PER_ENTRY * entries].max)

        raise ArgumentError, "the file declares #{rows} rows for #{entries} entries, and each row takes 8 bytes; " \
                             "pass max_rows: #{rows} to allow that"
      end
    end
    private_constant :RowLimit
  end
end
