# frozen_string_literal: true

about "Sorts and medians. NumPy's index sort is asked to be stable, as Rumo's is."

job "sort, 500k", "u.sort", "np.sort(u)"
job "sort, Int64 500k", "ids.sort", "np.sort(ids)"
job "sort each row, SFloat 10k x 96", "vectors.sort(axis: 1)", "np.sort(vectors, axis=1)"
job "index sort, 500k", "u.sort_index", "np.argsort(u, kind='stable')"
job "median, 500k", "v.median", "np.median(v)"
job "median of each column, 701 x 701", "square.median(axis: 0)", "np.median(square, axis=0)"
