# frozen_string_literal: true

about "Requests that come 1 ms apart. The time leaves out the pause. The CPU time has all of it, in every thread."

pause 0.001

job "mean absolute error, 5000", "(bids - asks).abs.mean", "np.abs(bids - asks).mean()"
job "scale and shift, 100k", "n100000 * 2 + 1", "n100000 * 2 + 1"
job "sum of exponentials, 100k", "NMath.exp(n100000).sum", "np.exp(n100000).sum()"
job "four statistics, 100k", "[n100000.min, n100000.max, n100000.mean, n100000.stddev]",
    "[n100000.min(), n100000.max(), n100000.mean(), n100000.std(ddof=1)]"
job "nearest vector, SFloat 10k x 96", "vectors.dot(weights[true, 0]).max_index", "(vectors @ weights[:, 0]).argmax()"
