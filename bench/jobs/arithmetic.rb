# frozen_string_literal: true

about "One element-wise operation at a time."

job "multiply, 4M", "x * y", "x * y"
job "add in place, 4M", "x.inplace + y", "np.add(x, y, out=x)"
job "compare, 4M", "x > 0.25", "x > 0.25"
job "log, 500k", "NMath.log(v)", "np.log(v)"
job "tanh, SFloat 4M", "NMath.tanh(singles)", "np.tanh(singles)"
job "clip, Int16 4M", "samples.clip(-999, 999)", "samples.clip(-999, 999)"
job "multiply, DComplex 500k", "waves * waves", "waves * waves"
job "multiply, HFloat 500k", "halves * halves", "halves * halves", numo: false
job "cast to SFloat, UInt8 image", "SFloat.cast(image)", "image.astype(np.float32)"
job "scale each colour, UInt8 image", "image * gains", "image * gains"
job "add a bias to each channel, SFloat batch", "batch + bias", "batch + bias"
job "add the transpose, 701 x 701", "square + square.transpose", "square + square.T"
