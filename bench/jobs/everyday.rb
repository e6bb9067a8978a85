# frozen_string_literal: true

about "Single lines on hundreds to tens of thousands of elements, in a bare script."

job "Celsius to Fahrenheit, 500", "week * 1.8 + 32", "week * 1.8 + 32"
job "interpolate two series, 5000", "bids + (asks - bids) * 0.25", "bids + (asks - bids) * 0.25"
job "mean absolute error, 5000", "(bids - asks).abs.mean", "np.abs(bids - asks).mean()"
job "log returns, 5000", "NMath.log(bids[1..] / bids[..-2])", "np.log(bids[1:] / bids[:-1])"
job "rescale to 0..1, 500", <<~RUBY, <<~PYTHON
  low, high = week.minmax
  (week - low) / (high - low)
RUBY
  low, high = week.min(), week.max()
  (week - low) / (high - low)
PYTHON
job "fade and limit, SFloat 20k", "(sound * 1.5).clip(-1, 1)", "(sound * 1.5).clip(-1, 1)"
job "loudness, SFloat 20k", "Math.sqrt((sound * sound).mean)", "np.sqrt((sound * sound).mean())"
job "running total, 5000", "bids.cumsum", "bids.cumsum()"
job "median, 5000", "bids.median", "np.median(bids)"
job "ranking, 500", "week.sort_index", "week.argsort()"
job "select by a condition, 5000", "asks[bids < asks].dup", "asks[bids < asks]"
job "zero the negatives of a copy, 500", "week.dup.tap { |kept| kept[kept < 0] = 0 }",
    "kept = week.copy()\nkept[kept < 0] = 0\nkept"
job "histogram of 30 bins, 5000", "bids.histogram(30).first", "np.histogram(bids, 30)[0]", numo: false
job "seconds to hours, Int64 2000", "stamps.floor_div(3600)", "stamps // 3600", numo: false
job "power in decibels, DComplex 2048", "20 * NMath.log10(spectrum.abs)", "20 * np.log10(np.abs(spectrum))"
job "centre each column, 200 x 24", "sheet - sheet.mean(axis: 0)", "sheet - sheet.mean(axis=0)"
job "best class of each row, SFloat 100 x 40", "logits.argmax(axis: 1)", "logits.argmax(axis=1)"
job "matrix by vector, 200 x 24", "sheet.dot(prices)", "sheet @ prices"
job "append rows, 200 x 24", "NArray.concatenate([sheet, sheet[0...50, true]])", "np.concatenate([sheet, sheet[:50]])"
job "look up 64 rows, SFloat 1000 x 48", "lexicon[phrase, true].dup", "lexicon[phrase]"
