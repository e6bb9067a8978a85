# frozen_string_literal: true

about "Functions that Numo lacks. Where NumPy has none either, it runs the usual few lines."

routine = ->(title, ruby, python) { job title, ruby, python, numo: false }

routine.call "softmax of each row, SFloat 10k x 96", "vectors.softmax(axis: 1)", <<~PYTHON
  powers = np.exp(vectors - vectors.max(axis=1, keepdims=True))
  powers / powers.sum(axis=1, keepdims=True)
PYTHON
routine.call "logsumexp, 500k", "u.logsumexp", "top = u.max()\ntop + np.log(np.exp(u - top).sum())"
routine.call "norm of each row, 1500 x 1300", "grid.norm(axis: 1)", "np.linalg.norm(grid, axis=1)"
routine.call "unique with counts, Int64 500k", "ids.unique(return_counts: true)", "np.unique(ids, return_counts=True)"
routine.call "isin, Int64 500k among 32k", "ids.isin(tokens)", "np.isin(ids, tokens)"
routine.call "searchsorted, 500k in 1300", "row.sort.searchsorted(v)", "np.sort(row).searchsorted(v)"
routine.call "interp, 500k in 1300", "v.interp(row.sort, row)", "np.interp(v, np.sort(row), row)"
routine.call "histogram of 64 bins, 4M", "x.histogram(bins: 64)", "np.histogram(x, bins=64)"
routine.call "top 5 of each row, 1500 x 1300", "grid.top_k(5, axis: 1).first",
             "np.sort(np.partition(grid, -5, axis=1)[:, -5:], axis=1)[:, ::-1]"
routine.call "roll, 1500 x 1300", "grid.roll(7, axis: 1)", "np.roll(grid, 7, axis=1)"
routine.call "pad, SFloat batch", "batch.pad([[0, 0], [0, 0], [1, 1], [1, 1]])",
             "np.pad(batch, [[0, 0], [0, 0], [1, 1], [1, 1]])"
routine.call "stack as columns, 2 x 500k", "NArray.stack([u, v], axis: 1)", "np.stack([u, v], axis=1)"
routine.call "floor_mod, Int64 500k", "ids.floor_mod(-7)", "ids % -7"
routine.call "allclose?, 4M", "x.allclose?(x) ? 1 : 0", "np.allclose(x, x)"
routine.call "floor_div, Int64 500k", "ids.floor_div(-7)", "ids // -7"
routine.call "arange, 4M", "DFloat.arange(0, 1_000_000, 0.25)", "np.arange(0, 1_000_000, 0.25)"
routine.call "meshgrid, 1300 x 1300", "NArray.meshgrid(row, row).last", "np.meshgrid(row, row)[1]"
routine.call "shuffle and sum, Int64 500k", "ids.shuffle.sum", "np.random.default_rng().permutation(ids).sum()"
routine.call "moveaxis and copy, SFloat batch", "batch.moveaxis(1, -1).dup", "np.moveaxis(batch, 1, -1).copy()"
routine.call "squeeze, broadcast_to and copy, 5000 x 64", "bias.squeeze.broadcast_to(5000, 64).dup",
             "np.broadcast_to(bias.squeeze(), (5000, 64)).copy()"
routine.call "quartiles of each row, 1500 x 1300", "grid.quantile([0.25, 0.75], axis: 1)",
             "np.quantile(grid, [0.25, 0.75], axis=1)"
routine.call "corrcoef of columns, 40k x 12", "readings.transpose.corrcoef", "np.corrcoef(readings.T)"
routine.call "einsum of a quadratic form, 200 x 24", "Rumo.einsum('ij,j,ik->k', sheet, prices, sheet)",
             "np.einsum('ij,j,ik->k', sheet, prices, sheet, optimize=True)"
routine.call "gradient, 500k", "u.gradient", "np.gradient(u)"
routine.call "cummax, 500k", "u.cummax", "np.maximum.accumulate(u)"
routine.call "lexsort, Int64 2 x 500k", "NArray.lexsort([down, across])", "np.lexsort([down, across])"
routine.call "normal numbers, 500k", "RandomGenerator.new.normal(500_000).size",
             "np.random.default_rng().normal(size=500_000).size"
