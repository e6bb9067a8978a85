# frozen_string_literal: true

about "NumPy runs these on its BLAS, and Numo without one."

job "vector by vector, 4M", "x.dot(y)", "x @ y"
job "matrix by vector, 1500 x 1300", "grid.dot(row)", "grid @ row"
job "matrix by matrix, 701 x 701", "square.dot(square)", "square @ square"
job "SFloat 10k x 96 by 96 x 200", "vectors.dot(weights)", "vectors @ weights"
job "600k x 3 by 3 x 3", "points.dot(rotation)", "points @ rotation"
job "20k pairs of 4 x 4", "tiles.dot(tiles)", "tiles @ tiles"
