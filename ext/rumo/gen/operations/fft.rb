# frozen_string_literal: true

topic "Fourier transforms", <<~TEXT
  `Rumo::FFT` has NumPy's transforms and SciPy's cosine transforms. Any length takes time in proportion to n log n.

  Single precision stays single, half floats become single, and everything else double. `n:` cuts the axis to that many
  points or pads it with zeros. `shape:` does so for each of `axes:`, where -1 keeps the length. `norm:` says which
  direction is divided by the number of points: `:backward` (the default) or `:forward`, or with `:ortho` both by its
  root.

  Results do not depend on the number of threads. Their last bits may differ from one processor to another.
TEXT

one_axis = "?n: Integer?, ?axis: Integer, ?norm: (Symbol | String)?) -> NArray"
many_axes = "?shape: shape?, ?axes: (Integer | Array[Integer])?, ?norm: (Symbol | String)?) -> NArray"

transform = lambda do |name, family, direction, over, **columns|
  op name, sig: "(operand a, #{over == :One ? one_axis : many_axes}", **columns,
           rust: "fourier::transform(Family::#{family}, Direction::#{direction}, fourier::Over::#{over})"
end

cosine = lambda do |name, direction, over, **columns|
  op name, sig: "(operand a, ?type: Integer, #{over == :One ? one_axis : many_axes}", **columns,
           rust: "fourier::cosine(Direction::#{direction}, fourier::Over::#{over})"
end

section "Complex transforms", on: :fft

transform.call "fft", :Full, :Forward, :One,
               doc: "The discrete Fourier transform along an axis, the last unless given.",
               example: "Rumo::FFT.fft([1, 2, 3, 4]) # => [10 + 0i, -2 + 2i, -2 + 0i, -2 - 2i]"

transform.call "ifft", :Full, :Inverse, :One,
               doc: "The inverse of `fft`.",
               example: "Rumo::FFT.ifft([10, -2 + 2i, -2, -2 - 2i]).real # => [1.0, 2.0, 3.0, 4.0]"

transform.call "fft2", :Full, :Forward, :Two,
               doc: "`fft` along the last two axes, unless others are given.",
               example: "Rumo::FFT.fft2([[1, 2], [3, 4]]).real # => [[10.0, -2.0], [-4.0, 0.0]]"

transform.call "ifft2", :Full, :Inverse, :Two,
               doc: "The inverse of `fft2`.",
               example: "Rumo::FFT.ifft2([[10, -2], [-4, 0]]).real # => [[1.0, 2.0], [3.0, 4.0]]"

transform.call "fftn", :Full, :Forward, :All,
               doc: "`fft` along every axis, or along as many of the last as `shape:` has, unless others are given.",
               example: "Rumo::FFT.fftn(Rumo::DFloat.ones(2, 3, 4))[0, 0, 0].real # => 24.0"

transform.call "ifftn", :Full, :Inverse, :All,
               doc: "The inverse of `fftn`.",
               example: "Rumo::FFT.ifftn(Rumo::DFloat.ones(2, 3, 4))[0, 0, 0].real # => 1.0"

section "Real transforms", <<~TEXT, on: :fft
  The negative frequencies of real numbers mirror the others, so only the first `n / 2 + 1` are kept. In several
  dimensions that holds for the last of the axes. An inverse gives an even number of points unless it is told `n:` or
  `shape:`.
TEXT

transform.call "rfft", :FromReal, :Forward, :One,
               doc: "`fft` of real numbers.",
               example: "Rumo::FFT.rfft([1, 2, 3, 4]) # => [10 + 0i, -2 + 2i, -2 + 0i]"

transform.call "irfft", :ToReal, :Inverse, :One,
               doc: "The inverse of `rfft`.",
               example: "Rumo::FFT.irfft(Rumo::FFT.rfft([1, 2, 3]), n: 3) # => [1.0, 2.0, 3.0]"

transform.call "rfft2", :FromReal, :Forward, :Two,
               doc: "`fft2` of real numbers.",
               example: "Rumo::FFT.rfft2(Rumo::SFloat.ones(6, 8)).shape # => [6, 5]"

transform.call "irfft2", :ToReal, :Inverse, :Two,
               doc: "The inverse of `rfft2`.",
               example: "Rumo::FFT.irfft2([[10, -2], [-4, 0]]) # => [[1.0, 2.0], [3.0, 4.0]]"

transform.call "rfftn", :FromReal, :Forward, :All,
               doc: "`fftn` of real numbers.",
               example: "Rumo::FFT.rfftn(Rumo::DFloat.ones(2, 3, 4), axes: [2, 1]).shape # => [2, 2, 4]"

transform.call "irfftn", :ToReal, :Inverse, :All,
               doc: "The inverse of `rfftn`.",
               example: "Rumo::FFT.irfftn(Rumo::DComplex.ones(2, 3, 3), shape: [2, 3, 5]).shape # => [2, 3, 5]"

transform.call "hfft", :ToReal, :Forward, :One,
               doc: "The real spectrum of a signal with Hermitian symmetry, from the first half of that signal.",
               example: "Rumo::FFT.hfft([1, 2i, 3]) # => [4.0, 2.0, 4.0, -6.0]"

transform.call "ihfft", :FromReal, :Inverse, :One,
               doc: "The inverse of `hfft`.",
               example: "Rumo::FFT.ihfft([4, 2, 4, -6]) # => [1 + 0i, 0 + 2i, 3 + 0i]"

section "Cosine transforms", <<~TEXT, on: :fft
  `type:` is 1, 2 (the default), 3 or 4. With `norm: :ortho` each is an orthogonal matrix. The parts of complex numbers
  are transformed each by themselves.
TEXT

cosine.call "dct", :Forward, :One,
            doc: "The discrete cosine transform along an axis, the last unless given.",
            example: "Rumo::FFT.dct([1, 1, 1, 1], norm: :ortho) # => [2.0, 0.0, 0.0, 0.0]"

cosine.call "idct", :Inverse, :One,
            doc: "The inverse of `dct` of the same type.",
            example: "Rumo::FFT.idct([8, 0, 0, 0]) # => [1.0, 1.0, 1.0, 1.0]"

cosine.call "dctn", :Forward, :All,
            doc: "`dct` along the axes that `fftn` would take.",
            example: "Rumo::FFT.dctn([[1, 1], [1, 1]], norm: :ortho) # => [[2.0, 0.0], [0.0, 0.0]]"

cosine.call "idctn", :Inverse, :All,
            doc: "The inverse of `dctn` of the same type.",
            example: "Rumo::FFT.idctn([[2, 0], [0, 0]], norm: :ortho) # => [[1.0, 1.0], [1.0, 1.0]]"

section "Frequencies", on: :fft

op "fftfreq",
   sig: "(Integer n, ?Numeric positional_d, ?d: Numeric) -> DFloat",
   doc: "The frequency at each place of the `fft` of `n` points that lie `d` apart, 1 unless given.",
   example: "Rumo::FFT.fftfreq(4, d: 0.125) # => [0.0, 2.0, -4.0, -2.0]"

op "rfftfreq",
   sig: "(Integer n, ?Numeric positional_d, ?d: Numeric) -> DFloat",
   doc: "The same for `rfft`.",
   example: "Rumo::FFT.rfftfreq(4, d: 0.125) # => [0.0, 2.0, 4.0]"

op "fftshift",
   sig: "(operand a, ?axes: (Integer | Array[Integer])?) -> NArray",
   doc: "A copy with the frequency 0 moved to the middle of each of `axes`, or of every axis.",
   example: "Rumo::FFT.fftshift([0, 1, 2, -2, -1]) # => [-2, -1, 0, 1, 2]"

op "ifftshift",
   sig: "(operand a, ?axes: (Integer | Array[Integer])?) -> NArray",
   doc: "The inverse of `fftshift`, from which it differs for odd lengths.",
   example: "Rumo::FFT.ifftshift([-2, -1, 0, 1, 2]) # => [0, 1, 2, -2, -1]"
