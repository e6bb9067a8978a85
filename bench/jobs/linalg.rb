# frozen_string_literal: true

about "Linear algebra, which Numo leaves to another gem."

linalg = ->(title, ruby, python) { job title, ruby, python, numo: false }

linalg.call "solve, 3 x 3", "Linalg.solve(rotation, gains)", "np.linalg.solve(rotation, gains)"
linalg.call "solve, 701 x 701", "Linalg.solve(square, square[0, true])", "np.linalg.solve(square, square[0])"
linalg.call "inv, 120 x 120", "Linalg.inv(roads)", "np.linalg.inv(roads)"
linalg.call "slogdet, 20k x 4 x 4", "Linalg.slogdet(tiles)", "tuple(np.linalg.slogdet(tiles))"
linalg.call "lstsq, 200 x 24", "Linalg.lstsq(sheet, outcomes)[0]", "np.linalg.lstsq(sheet, outcomes)[0]"
linalg.call "qr, SFloat 10k x 96", "Linalg.qr(vectors, mode: 'economic')[1].abs", "abs(np.linalg.qr(vectors)[1])"
linalg.call "eigh, 120 x 120", "Linalg.eigh(roads)[0]", "np.linalg.eigh(roads, 'U')[0]"
linalg.call "svd, 40k x 12", "Linalg.svd(readings, job: 'S')[0]", "np.linalg.svd(readings, full_matrices=False)[1]"
linalg.call "svd, 701 x 701", "Linalg.svd(square)[0]", "np.linalg.svd(square)[1]"
linalg.call "eigvals, 120 x 120", "Linalg.eigvals(roads).abs.sort", "np.sort(abs(np.linalg.eigvals(roads)))"
