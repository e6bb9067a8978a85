# frozen_string_literal: true

about "Several operations in one line, written the same way for each library."

job "blend, 4M", "0.3 * x + 0.7 * y - 1", "0.3 * x + 0.7 * y - 1"
job "bell curve, 500k", "NMath.exp(-(u / v)**2 / 2) / v", "np.exp(-(u / v)**2 / 2) / v"
job "root mean square error, 4M", "Math.sqrt(((x - y)**2).mean)", "np.sqrt(((x - y)**2).mean())"
job "count within a band, SFloat 4M", "((singles > -1) & (singles < 2)).count_true",
    "np.count_nonzero((singles > -1) & (singles < 2))"
job "length of each point, 600k x 3", "NMath.sqrt((points * points).sum(axis: 1))",
    "np.sqrt((points * points).sum(axis=1))"
job "to grey, UInt8 image", "(image * gains).sum(axis: 2)", "(image * gains).sum(axis=2)"
job "scale, shift and rectify, SFloat batch", "(batch * bias + 0.5).clip(0, 6)", "(batch * bias + 0.5).clip(0, 6)"
job "difference of neighbours, 1500 x 1300", "(grid[2.., true] - grid[0..-3, true]).abs / row",
    "np.abs(grid[2:] - grid[:-2]) / row"
