# frozen_string_literal: true

about "Over everything, and along long and short axes. An image is [1080, 1920, 3] and a batch [32, 64, 28, 28]."

job "sum, 4M", "y.sum", "y.sum()"
job "standard deviation, 4M", "x.stddev", "x.std(ddof=1)"
job "maximum, Int16 4M", "samples.max", "samples.max()"
job "position of the minimum, SFloat 4M", "singles.argmin", "singles.argmin()"
job "sum of each column, 1500 x 1300", "grid.sum(axis: 0)", "grid.sum(axis=0)"
job "maximum of each row, 1500 x 1300", "grid.max(axis: 1)", "grid.max(axis=1)"
job "sum of each row, 600k x 3", "points.sum(axis: 1)", "points.sum(axis=1)"
job "sum of each colour, UInt8 image", "image.sum(axis: [0, 1])", "image.sum(axis=(0, 1))"
job "variance of each channel, SFloat batch", "batch.var(axis: [0, 2, 3])", "batch.var(axis=(0, 2, 3), ddof=1)"
job "running sum, 500k", "v.cumsum", "v.cumsum()"
