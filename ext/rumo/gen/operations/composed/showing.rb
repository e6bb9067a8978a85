# frozen_string_literal: true

topic "Showing and sharing", "Arrays for people, for JSON and YAML, and for Ruby's patterns."

section "For people", on: :narray

cut = "?precision: Integer, ?edge: Integer?"

op "to_s",
   sig: "(#{cut}) -> String",
   doc: "The elements in aligned columns, with at most `precision:` decimals (6). Of a long axis it shows `edge:` " \
        "places at each end. Unless that is given, it is 3 for more than 1,000 elements, and others are shown whole. " \
        "Of a pending result only what is shown is computed.",
   example: <<~RUBY
     (Rumo::DFloat[1, -20] / 3).to_s(precision: 2) # => "[ 0.33, -6.67]"
     Rumo::Int32.new(9).seq.to_s(edge: 2) # => "[0, 1, ..., 7, 8]"
   RUBY

op "to_html",
   sig: "(#{cut}) -> String",
   doc: "A vector or matrix as a table, which an IRuby notebook shows, and any other array as `to_s`. Text is " \
        "escaped. Unless given, `edge:` is 10.",
   example: "Rumo::RObject[[\"<b>\"]].to_html.include?(\"&lt;b&gt;\") # => true"

op "describe",
   only: %i[bit reals complexes], sig: "() -> Hash[Symbol, untyped]",
   doc: "The `shape` and `type`, the `min`, `max`, `mean` and `stddev` of all but NaN, and the `nan_count`. What " \
        "does not exist, such as the least of complex numbers, is `nil`.",
   example: "Rumo::DFloat[1, Float::NAN, 3].describe.values_at(:max, :mean, :nan_count) # => [3.0, 2.0, 1]"

section "JSON and YAML", "A narrow float has the fewest digits that give it back in its own type.", on: :narray

op "as_json",
   sig: "(*untyped options) -> untyped",
   doc: "The elements as nested lists, or the one of an array with no axes. Rails calls this.",
   example: "Rumo::SFloat[[0.1, 2]].as_json == [[0.1, 2.0]] # => true"

op "to_json",
   sig: "(*untyped options) -> String",
   doc: "Those lists as JSON. NaN, infinities and complex numbers fare as they do in a Ruby Array.",
   example: <<~RUBY
     require "json"
     JSON.generate({ v: Rumo::SFloat[0.1] }) # => '{"v":[0.1]}'
   RUBY

op "encode_with",
   sig: "(untyped coder) -> void",
   doc: "The hook of `YAML.dump`, which writes the shape and a flat list of the elements.",
   example: <<~RUBY
     coder = {}
     Rumo::Int8[[1, 2]].encode_with(coder)
     coder # => { "shape" => [1, 2], "elements" => [1, 2] }
   RUBY

op "init_with",
   sig: "(untyped coder) -> self",
   doc: "The hook of `YAML.load`, which must be given the array's class among its `permitted_classes:`.",
   example: "Rumo::Int8.allocate.init_with({ \"shape\" => [2, 1], \"elements\" => [1, 2] }) # => [[1], [2]]"

section "Patterns", on: :narray

op "deconstruct",
   sig: "() -> Array[untyped]",
   doc: "The elements of a vector, or else views of the slices along the first axis.",
   example: <<~RUBY
     Rumo::Int32[[1, 2], [3, 4]] => [[_, second], last_row]
     [second, last_row] # => [2, [3, 4]]
   RUBY

op "deconstruct_keys",
   sig: "(Array[Symbol]? keys) -> Hash[Symbol, untyped]",
   doc: "The `shape`, `ndim`, `size` and `device`. For the type, put its class before the pattern.",
   example: "(Rumo::DFloat.zeros(5, 3) in Rumo::DFloat(shape: [_, 3])) # => true"

section "Parts", on: :narray, private: true

op "excerpt", sig: "(*Array[Integer] places) -> NArray", rust: "text::excerpt", doc: "The block at some places."
op "readable?", sig: "() -> bool", rust: "text::is_readable", doc: "Whether it is neither unallocated nor freed."
op "shortest_decimals", sig: "() -> DFloat", rust: "text::shortest_decimals", doc: "Narrow floats as short doubles."
