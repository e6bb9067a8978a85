# frozen_string_literal: true

module Rumo
  # JSON, copies, Marshal and YAML. What is loaded fills in a blank object, and is checked as by `from_csr`.
  class Sparse
    # The first element of a dump, which stands for its layout.
    DUMP_VERSION = 1
    private_constant :DUMP_VERSION

    def as_json(*options)
      { "shape" => shape, **%w[rows columns values].zip(entries.map { |part| part.as_json(*options) }).to_h }
    end

    def to_json(*options)
      require "json" unless [].respond_to?(:to_json)
      as_json.to_json(*options)
    end

    def encode_with(coder)
      coder["parts"] = marshal_dump
    end

    def init_with(coder) = marshal_load(coder["parts"])

    private

    def initialize_copy(original) = adopt(original)

    # Compressed columns are dumped as the rows of the transpose.
    def marshal_dump
      by_rows = compression == :rows ? self : transpose
      [DUMP_VERSION, compression.name, by_rows.shape, *by_rows.to_csr]
    end

    def marshal_load(dump)
      case dump
      in [DUMP_VERSION, "rows" | "columns" => compression, [Integer, Integer] => shape, NArray, NArray, NArray]
        by_rows = Sparse.from_csr(*dump.last(3), shape:)
        adopt(compression == "rows" ? by_rows : by_rows.transpose)
      else
        raise ArgumentError, "this dump of a Sparse is damaged, or from a later release"
      end
    end
  end
end
