# frozen_string_literal: true

topic "Windows and filters", "Rolling statistics, convolution in any number of dimensions, and recursive filters."

section "Windows", on: :narray

op "sliding_window",
   sig: "(shape lengths, ?axis: (Integer | Array[Integer])?, ?step: shape?) -> self", rust: "filters::sliding_window",
   doc: "A frozen view of every window of these `lengths`, one for each `axis:`, or for every axis. Each of those " \
        "axes comes to count the places of the window, which lie `step:` apart, and new last axes run within it. " \
        "Nothing is copied, unless such an axis was picked by a list.",
   example: <<~RUBY
     Rumo::Int32[1, 5, 2, 4].sliding_window(2).max(axis: -1) # => [5, 5, 4]
     Rumo::Int32.new(4, 4).seq.sliding_window([2, 2], step: 2).sum(axis: [2, 3]) # => [[10, 18], [42, 50]]
   RUBY

section "Convolution", <<~TEXT, on: :narray
  Both operands have equally many axes. `mode: :full` gives every place where they meet, and `:valid` those where one
  lies wholly within the other. `:same` gives the middle, with the receiver's shape, or the longer of two vectors'.

  The work is done directly or by Fourier transforms, whichever is quicker for the shapes. In the second case the error
  of each result is relative to the largest. Integers are exact, and wrap around as products do.
TEXT

mode = "?mode: (Symbol | String)?"

op "convolve",
   sig: "(operand kernel, #{mode}) -> untyped", rust: "filters::convolve",
   doc: "The convolution with `kernel`. The mode is `:full` unless given.",
   example: <<~RUBY
     Rumo::Int32[1, 2, 3].convolve([1, 10]) # => [1, 12, 23, 30]
     Rumo::DFloat[3, 6, 9, 3].convolve([0.5, 0.5], mode: :valid) # => [4.5, 7.5, 6.0]
   RUBY

op "correlate",
   sig: "(operand kernel, #{mode}) -> untyped", rust: "filters::correlate",
   doc: "The cross-correlation with `kernel`, which is conjugated. The mode is `:valid` unless given.",
   example: "Rumo::Int32[1, 2, 3].correlate([1, 10]) # => [21, 32]"

section "Recursive filters", on: :narray

op "lfilter",
   sig: "(operand b, operand a, ?axis: Integer, ?zi: operand?) -> untyped", rust: "filters::lfilter",
   doc: "The signal `y` with `a[0]·y[n] + a[1]·y[n-1] + … = b[0]·x[n] + b[1]·x[n-1] + …` along an axis, the last " \
        "unless given. With a first state `zi:` it gives the last state too, from which the next block goes on. " \
        "Integers give `DFloat`.",
   example: <<~RUBY
     Rumo::DFloat[8, 0, 0].lfilter([1], [1, -0.5]) # => [8.0, 4.0, 2.0]
     Rumo::DFloat[0, 0].lfilter([1], [1, -0.5], zi: [1]) # => [[1.0, 0.5], [0.25]]
   RUBY
