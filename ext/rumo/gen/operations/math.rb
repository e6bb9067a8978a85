# frozen_string_literal: true

topic "Mathematical functions", <<~TEXT
  `NMath.f(x)` takes a number or an array of any type, and computes integers as `DFloat`. A type's own module, as in
  `SFloat::Math.f(x)`, first casts `x` to that type. Complex functions take their principal values. A `Sparse` is
  taken by the functions that [turn 0 into 0](../sparse.md#what-stays-sparse).
TEXT

section "Powers and logarithms", on: %i[nmath floats complexes], scope: :math, sig: "(operand | Sparse x) -> untyped",
                                 gpu: true

op "sqrt",
   rust: "math::function(Function::Sqrt)",
   doc: "The square root.",
   example: "Rumo::NMath.sqrt(Rumo::DFloat[4, 9]) # => [2.0, 3.0]"

op "cbrt",
   rust: "math::function(Function::Cbrt)",
   doc: "The cube root.",
   example: "Rumo::NMath.cbrt(Rumo::DFloat[8, -27]) # => [2.0, -3.0]"

op "exp",
   rust: "math::function(Function::Exp)",
   doc: "e to the power of x.",
   example: "Rumo::NMath.exp(Rumo::DFloat[0, 1]) # => [1.0, 2.7183]"

op "exp2",
   rust: "math::function(Function::Exp2)",
   doc: "2 to the power of x.",
   example: "Rumo::NMath.exp2(Rumo::DFloat[3, -1]) # => [8.0, 0.5]"

op "exp10",
   rust: "math::function(Function::Exp10)",
   doc: "10 to the power of x.",
   example: "Rumo::NMath.exp10(Rumo::DFloat[2, -1]) # => [100.0, 0.1]"

op "log",
   rust: "math::function(Function::Log)",
   doc: "The natural logarithm.",
   example: "Rumo::NMath.log(Rumo::DFloat[1, 10]) # => [0.0, 2.3026]"

op "log2",
   rust: "math::function(Function::Log2)",
   doc: "The logarithm to base 2.",
   example: "Rumo::NMath.log2(Rumo::DFloat[8, 0.5]) # => [3.0, -1.0]"

op "log10",
   rust: "math::function(Function::Log10)",
   doc: "The logarithm to base 10.",
   example: "Rumo::NMath.log10(Rumo::DFloat[1, 1000]) # => [0.0, 3.0]"

section "Trigonometry", "Angles are in radians.", on: %i[nmath floats complexes], scope: :math,
                                                  sig: "(operand | Sparse x) -> untyped", gpu: true

op "sin",
   rust: "math::function(Function::Sin)",
   doc: "The sine.",
   example: "Rumo::NMath.sin(Rumo::DFloat[0, 1]) # => [0.0, 0.8415]"

op "cos",
   rust: "math::function(Function::Cos)",
   doc: "The cosine.",
   example: "Rumo::NMath.cos(Rumo::DFloat[0, 1]) # => [1.0, 0.5403]"

op "tan",
   rust: "math::function(Function::Tan)",
   doc: "The tangent.",
   example: "Rumo::NMath.tan(Rumo::DFloat[0, 1]) # => [0.0, 1.5574]"

op "asin",
   rust: "math::function(Function::Asin)",
   doc: "The inverse sine.",
   example: "Rumo::NMath.asin(Rumo::DFloat[0, 1]) # => [0.0, 1.5708]"

op "acos",
   rust: "math::function(Function::Acos)",
   doc: "The inverse cosine.",
   example: "Rumo::NMath.acos(Rumo::DFloat[0, 1]) # => [1.5708, 0.0]"

op "atan",
   rust: "math::function(Function::Atan)",
   doc: "The inverse tangent.",
   example: "Rumo::NMath.atan(Rumo::DFloat[0, 1]) # => [0.0, 0.7854]"

op "sinh",
   rust: "math::function(Function::Sinh)",
   doc: "The hyperbolic sine.",
   example: "Rumo::NMath.sinh(Rumo::DFloat[0, 1]) # => [0.0, 1.1752]"

op "cosh",
   rust: "math::function(Function::Cosh)",
   doc: "The hyperbolic cosine.",
   example: "Rumo::NMath.cosh(Rumo::DFloat[0, 1]) # => [1.0, 1.5431]"

op "tanh",
   rust: "math::function(Function::Tanh)",
   doc: "The hyperbolic tangent.",
   example: "Rumo::NMath.tanh(Rumo::DFloat[0, 1]) # => [0.0, 0.7616]"

op "asinh",
   rust: "math::function(Function::Asinh)",
   doc: "The inverse hyperbolic sine.",
   example: "Rumo::NMath.asinh(Rumo::DFloat[0, 1]) # => [0.0, 0.8814]"

op "acosh",
   rust: "math::function(Function::Acosh)",
   doc: "The inverse hyperbolic cosine.",
   example: "Rumo::NMath.acosh(Rumo::DFloat[1, 2]) # => [0.0, 1.317]"

op "atanh",
   rust: "math::function(Function::Atanh)",
   doc: "The inverse hyperbolic tangent.",
   example: "Rumo::NMath.atanh(Rumo::DFloat[0, 0.5]) # => [0.0, 0.5493]"

op "sinc",
   rust: "math::function(Function::Sinc)",
   doc: "`sin(x) / x`, and 1 at zero.",
   example: "Rumo::NMath.sinc(Rumo::DFloat[0, 1]) # => [1.0, 0.8415]"

section "Functions of real numbers", on: %i[nmath floats], scope: :math,
                                     sig: "(operand | Sparse x) -> untyped", gpu: true

op "expm1",
   rust: "math::function(Function::Expm1)",
   doc: "`exp(x) - 1`, accurate near zero.",
   example: "Rumo::NMath.expm1(Rumo::DFloat[0, 1]) # => [0.0, 1.7183]"

op "log1p",
   rust: "math::function(Function::Log1p)",
   doc: "`log(1 + x)`, accurate near zero.",
   example: "Rumo::NMath.log1p(Rumo::DFloat[0, 1]) # => [0.0, 0.6931]"

op "erf",
   rust: "math::function(Function::Erf)",
   doc: "The error function.",
   example: "Rumo::NMath.erf(Rumo::DFloat[0, 1]) # => [0.0, 0.8427]"

op "erfc",
   rust: "math::function(Function::Erfc)",
   doc: "`1 - erf(x)`, accurate for large x.",
   example: "Rumo::NMath.erfc(Rumo::DFloat[0, 1]) # => [1.0, 0.1573]"

op "lgamma",
   rust: "math::function(Function::Lgamma)",
   doc: "The logarithm of the magnitude of the gamma function, so that `lgamma(n + 1)` is that of n factorial.",
   example: "Rumo::NMath.lgamma(Rumo::DFloat[1, 5]) # => [0.0, 3.1781]"

op "atan2",
   sig: "(operand | Sparse y, operand | Sparse x) -> untyped", rust: "math::binary(Op::Atan2)",
   doc: "The angle of the point (x, y), between -π and π.",
   example: "Rumo::NMath.atan2(Rumo::DFloat[1, -1], -1) # => [2.3562, -2.3562]"

op "hypot",
   sig: "(operand | Sparse x, operand | Sparse y) -> untyped", rust: "math::binary(Op::Hypot)",
   doc: "The distance of the point (x, y) from the origin, without overflow on the way.",
   example: "Rumo::NMath.hypot(Rumo::DFloat[3, 0], 4) # => [5.0, 4.0]"

op "logaddexp",
   sig: "(operand | Sparse x, operand | Sparse y) -> untyped", rust: "math::binary(Op::LogAddExp)",
   doc: "`log(exp(x) + exp(y))`, without overflow or underflow on the way.",
   example: "Rumo::NMath.logaddexp(Rumo::DFloat[0, 1000], 0) # => [0.6931, 1000.0]"

op "nextafter",
   sig: "(operand | Sparse x, operand | Sparse towards) -> untyped", rust: "math::binary(Op::NextAfter)",
   doc: "The float of the same type that lies next to x, on the side of `towards`.",
   example: "Rumo::NMath.nextafter(Rumo::HFloat[1024, 1024], [0, 2000]) # => [1023.5, 1025.0]"

op "ldexp",
   sig: "(operand | Sparse fraction, operand | Sparse exponent) -> untyped", rust: "math::binary(Op::Ldexp)",
   doc: "`fraction` times 2 to the power of `exponent`.",
   example: "Rumo::NMath.ldexp(Rumo::DFloat[0.5, 0.75], 3) # => [4.0, 6.0]"

op "frexp",
   sig: "(operand | Sparse x) -> [untyped, untyped]", rust: "math::frexp",
   doc: "The fractions and exponents from which `ldexp` would rebuild x.",
   example: "Rumo::NMath.frexp(Rumo::DFloat[4, 6]) # => [[0.5, 0.75], [3, 3]]"

section "Activations and derivatives", on: %i[nmath floats robject], scope: :math,
                                       sig: "(operand | Sparse x) -> untyped", gpu: true

op "sigmoid",
   rust: "math::function(Function::Sigmoid)",
   doc: "The logistic function, `1 / (1 + exp(-x))`.",
   example: "Rumo::NMath.sigmoid(Rumo::DFloat[-1, 2]) # => [0.2689, 0.8808]"

op "relu",
   rust: "math::function(Function::Relu)",
   doc: "x where it is positive, and otherwise 0.",
   example: "Rumo::NMath.relu(Rumo::DFloat[-1, 2]) # => [0.0, 2.0]"

op "softplus",
   rust: "math::function(Function::Softplus)",
   doc: "`log(1 + exp(x))`, a smooth `relu`.",
   example: "Rumo::NMath.softplus(Rumo::DFloat[-1, 2]) # => [0.3133, 2.1269]"

op "softsign",
   rust: "math::function(Function::Softsign)",
   doc: "`x / (1 + x.abs)`.",
   example: "Rumo::NMath.softsign(Rumo::DFloat[-1, 2]) # => [-0.5, 0.6667]"

op "gelu",
   rust: "math::function(Function::Gelu)",
   doc: "x times the standard normal distribution function at x.",
   example: "Rumo::NMath.gelu(Rumo::DFloat[-1, 2]) # => [-0.1587, 1.9545]"

op "gelu_tanh",
   rust: "math::function(Function::GeluTanh)",
   doc: "The form of `gelu` that GPT-2 and BERT use: `x * (1 + tanh(sqrt(2 / π) * (x + 0.044715 * x**3))) / 2`.",
   example: "Rumo::NMath.gelu_tanh(Rumo::DFloat[-1, 2]) # => [-0.1588, 1.9546]"

op "silu",
   rust: "math::function(Function::Silu)",
   doc: "`x * sigmoid(x)`.",
   example: "Rumo::NMath.silu(Rumo::DFloat[-1, 2]) # => [-0.2689, 1.7616]"

op "selu",
   rust: "math::function(Function::Selu)",
   doc: "The scaled exponential linear unit.",
   example: "Rumo::NMath.selu(Rumo::DFloat[-1, 2]) # => [-1.1113, 2.1014]"

op "gaussian",
   rust: "math::function(Function::Gaussian)",
   doc: "`exp(-x**2)`.",
   example: "Rumo::NMath.gaussian(Rumo::DFloat[-1, 2]) # => [0.3679, 0.0183]"

op "derivative",
   sig: "(Symbol function, operand x) -> untyped", rust: "math::derivative",
   doc: "The slope at x of the named function, which may be any real function of one argument on this page.",
   example: "Rumo::NMath.derivative(:sigmoid, Rumo::DFloat[0]) # => [0.25]"
