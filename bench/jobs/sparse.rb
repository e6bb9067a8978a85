# frozen_string_literal: true

about "Sparse matrices, which Numo lacks, beside SciPy's. The matrix has 80,000 x 20,000 elements and 1.5 million " \
      "entries, most of them in a few columns."

setup <<~RUBY, <<~PYTHON
  items = Int32.cast((tastes**3) * 20_000).compute
  ratings = Sparse.from_entries(users, items, stars, shape: [80_000, 20_000])
RUBY
  from scipy import sparse
  items = (tastes * tastes * tastes * 20_000).astype(np.int32)
  ratings = sparse.csr_array((stars, (users, items)), shape=(80_000, 20_000))
PYTHON

sparse = ->(title, ruby, python) { job title, ruby, python, numo: false }

sparse.call "from entries", "Sparse.from_entries(users, items, stars, shape: [80_000, 20_000]).nnz",
            "sparse.csr_array((stars, (users, items)), shape=(80_000, 20_000)).nnz"
sparse.call "times a vector", "ratings.dot(by_item)", "ratings @ by_item"
sparse.call "a vector times it", "by_user.dot(ratings)", "by_user @ ratings"
sparse.call "times a matrix of 24 columns", "ratings.dot(item_traits)", "ratings @ item_traits"
sparse.call "1000 rows times their transpose", "top = ratings[0...1000, true]; top.dot(top.transpose).sum",
            "top = ratings[:1000]\n(top @ top.T).sum()"
sparse.call "sum of each column", "ratings.sum(axis: 0)", "ratings.sum(axis=0)"
sparse.call "greatest of each row", "ratings.max(axis: 1)", "ratings.max(axis=1).toarray()"
sparse.call "norms of weighted rows", "(ratings * by_item).norm(axis: 1)",
            "np.sqrt(((ratings * by_item)**2).sum(axis=1))"
sparse.call "sum of two patterns", "(ratings[0...40_000, true] + ratings[40_000.., true]).sum",
            "(ratings[:40_000] + ratings[40_000:]).sum()"
sparse.call "a formula of row and column at the entries",
            "(ratings * NMath.sqrt(by_user.expand_dims(1) + by_item)).sum",
            "at = ratings.tocoo()\n(at.data * np.sqrt(by_user[at.row] + by_item[at.col])).sum()"
sparse.call "error of a factorisation",
            "((ratings - ratings.sampled_dot(user_traits, item_traits.transpose))**2).sum",
            "at = ratings.tocoo()\n" \
            "((at.data - np.einsum('ij,ij->i', user_traits[at.row], item_traits[at.col]))**2).sum()"
