# frozen_string_literal: true

about "Selecting and rearranging. Where a subscript gives a view, the job copies it."

job "500k random elements of 4M", "x[picks].dup", "x[picks]"
job "select by a mask, 500k", "u[u > 0].dup", "u[u > 0]"
job "assign through a mask, 4M", "x[y > 1.5] = 0; x", "x[y > 1.5] = 0\nx"
job "every other pixel, UInt8 image", "image[(0..) % 2, (0..) % 2, true].dup", "image[::2, ::2].copy()"
job "channels last, SFloat batch", "batch.transpose(0, 2, 3, 1).dup", "batch.transpose(0, 2, 3, 1).copy()"
job "gather 500k points, 1500 x 1300", "grid.gather(down, across)", "grid[down, across]", numo: false
job "gather 32k rows, SFloat 10k x 96", "vectors.gather(tokens, true)", "vectors[tokens]", numo: false
job "scatter_add 500k values into 4M", "x.scatter_add(picks, v)", "np.add.at(x, picks, v)\nx", numo: false
job "scatter into 500k places of 4M", "x.scatter(picks, 1)", "x[picks] = 1\nx", numo: false
job "take_along_axis, 500k of 4M", "x.take_along_axis(picks, axis: 0)", "np.take_along_axis(x, picks, 0)", numo: false
job "put_along_axis, 500k of 4M", "x.put_along_axis(picks, 1, axis: 0)", "np.put_along_axis(x, picks, 1, 0)\nx",
    numo: false
