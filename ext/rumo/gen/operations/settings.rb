# frozen_string_literal: true

topic "Settings and fusion", "How Rumo runs its work. No setting changes the type or shape of a result."

section "Strict mode", on: :rumo

op "strict",
   sig: "() -> bool", rust: "settings::strict",
   doc: "Whether [mistakes that Numo lets pass](../strict.md) raise `NArray::StrictError`, as with `RUMO_STRICT=1`.",
   example: <<~RUBY
     Rumo.strict = false
     Rumo.strict # => false
   RUBY

op "strict=",
   sig: "(boolish enabled) -> boolish", rust: "settings::set_strict",
   doc: "Turns strict mode on or off, for the whole process.",
   example: <<~RUBY
     Rumo.strict = true
     (Rumo::Int32[1, 2] * [0.5, 0.5] rescue $!).class # => Rumo::NArray::StrictError
   RUBY

section "Processors", on: :rumo

op "threads",
   sig: "() -> Integer", rust: "settings::threads",
   doc: "How many threads share a large operation: `RUMO_THREADS`, or else one for each core.",
   example: "Rumo.threads.positive? # => true"

op "threads=",
   sig: "(Integer count) -> Integer", rust: "settings::set_threads",
   doc: "Sets the number of threads. Results are the same for any number.",
   example: <<~RUBY
     Rumo.threads = 1
     Rumo.threads # => 1
   RUBY

op "simd",
   sig: "() -> String", rust: "settings::simd",
   doc: "The name of the instruction set in use. `RUMO_SIMD=baseline` forces the portable one.",
   example: "Rumo.simd.empty? # => false"

section "Fusion",
        "An element-wise result stays pending until it is read, so that a chain of operations runs as one pass.",
        on: :rumo

op "fusion",
   sig: "() -> bool", rust: "settings::fusion",
   doc: "Whether results may stay pending, as they do unless `RUMO_FUSION` is 0.",
   example: <<~RUBY
     Rumo.fusion = true
     Rumo.fusion # => true
   RUBY

op "fusion=",
   sig: "(boolish enabled) -> boolish", rust: "settings::set_fusion",
   doc: "Turns fusion on or off. Results are the same either way.",
   example: <<~RUBY
     Rumo.fusion = false
     Rumo.fusion # => false
   RUBY

op "fusion_threshold",
   sig: "() -> Integer", rust: "settings::fusion_threshold",
   doc: "The fewest elements that a result must have to stay pending. `RUMO_FUSION_THRESHOLD` sets it at start.",
   example: "Rumo.fusion_threshold.positive? # => true"

op "fusion_threshold=",
   sig: "(Integer elements) -> Integer", rust: "settings::set_fusion_threshold",
   doc: "Sets that number of elements.",
   example: <<~RUBY
     Rumo.fusion_threshold = 1000
     Rumo.fusion_threshold # => 1000
   RUBY

op "compute",
   on: :narray, sig: "() -> self", rust: "attributes::compute",
   doc: "Finishes a pending result now, and waits for its device, as when timing code.",
   example: "(Rumo::DFloat[1, 2] * 2).compute # => [2.0, 4.0]"

op "explain",
   on: :narray, sig: "() -> String", rust: "attributes::explain",
   doc: "Describes the plan of a pending result: its inputs, operations and passes.",
   example: "(Rumo::DFloat.ones(1_000_000) * 2).explain.class # => String"

section "Memory", "The memory of an array comes back when Ruby collects it, or at the end of a scope.", on: :rumo

op "scope",
   sig: "[T] () { () -> T } -> T", rust: "scope::scope",
   doc: "Runs the block, and frees the arrays that it made, except those that it returns or keeps.",
   example: <<~RUBY
     centred = Rumo.scope do
       values = Rumo::DFloat[1, 2, 6]
       values - values.mean
     end
     centred # => [-2.0, -1.0, 3.0]
   RUBY

op "keep",
   on: :narray, sig: "() -> self", rust: "scope::keep",
   doc: "Leaves the array, or that of which it is a view, to the collector: no scope frees it.",
   example: <<~RUBY
     cache = {}
     Rumo.scope { (cache[:ones] = Rumo::DFloat.ones(2).keep).sum }
     cache[:ones] # => [1.0, 1.0]
   RUBY

op "memory_allowance",
   sig: "() -> Integer", rust: "settings::memory_allowance",
   doc: "The most bytes that dead arrays and idle buffers may hold: `RUMO_MEMORY_ALLOWANCE`, or else 384 MB.",
   example: "Rumo.memory_allowance.positive? # => true"

op "memory_allowance=",
   sig: "(Integer bytes) -> Integer", rust: "settings::set_memory_allowance",
   doc: "Sets that number of bytes. With less, a large heap is collected more often.",
   example: <<~RUBY
     Rumo.memory_allowance = 64 << 20
     Rumo.memory_allowance # => 67108864
   RUBY

section "Printing", on: :narray, scope: :class

op "inspect_rows",
   sig: "() -> Integer?", rust: "text::limit(&text::ROWS)",
   doc: "The most rows that `inspect` shows, or `nil` for no limit.",
   example: "Rumo::NArray.inspect_rows # => 20"

op "inspect_rows=",
   sig: "(Integer? rows) -> void", rust: "text::set_limit(&text::ROWS)",
   doc: "Sets that number of rows.",
   example: <<~RUBY
     Rumo::NArray.inspect_rows = 5
     Rumo::NArray.inspect_rows # => 5
   RUBY

op "inspect_cols",
   sig: "() -> Integer?", rust: "text::limit(&text::COLUMNS)",
   doc: "The most characters in a line of `inspect`, or `nil` for no limit.",
   example: "Rumo::NArray.inspect_cols # => 80"

op "inspect_cols=",
   sig: "(Integer? characters) -> void", rust: "text::set_limit(&text::COLUMNS)",
   doc: "Sets that number of characters.",
   example: <<~RUBY
     Rumo::NArray.inspect_cols = 120
     Rumo::NArray.inspect_cols # => 120
   RUBY
