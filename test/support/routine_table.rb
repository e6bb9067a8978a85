# frozen_string_literal: true

# The routines that `NumericalRulesTest` holds to its rules. A new routine gets a row here.
#
# A row's block takes a matrix of numbers from 0 to 8, which a rule may have shifted and scaled, and a function
# that does the same to any other such number.
module RoutineTable
  # `shift`: whether the result `:follows` or `:ignores` a number added to all elements; nil if neither.
  # `degree`: the power by which the result grows with a factor on all elements; nil if there is none.
  # `cancels_infinities`: it subtracts them from each other, multiplies them by zero, or refuses them.
  # `needs_fractions`: it works with numbers between those that the elements' type may hold.
  # `writes_in_place`: like arithmetic, it overwrites an array that is marked so.
  Routine = Struct.new(:name, :call, :shift, :degree, :cancels_infinities, :needs_fractions, :writes_in_place,
                       keyword_init: true)

  rows = []
  row = ->(name, **traits, &call) { rows << Routine.new(name:, call:, **traits) }
  like_elements = { shift: :follows, degree: 1 }
  like_order = { shift: :ignores, degree: 0 }
  like_spread = { shift: :ignores, degree: 2, cancels_infinities: true }

  row.call("squeeze", **like_elements) { |a, _| a.squeeze }
  row.call("broadcast_to", **like_elements) { |a| a.broadcast_to(2, *a.shape) }
  row.call("moveaxis", **like_elements) { |a| a.moveaxis(0, -1) }
  row.call("stack", **like_elements) { |a| Rumo::NArray.stack([a, a], axis: -1) }
  row.call("meshgrid", **like_elements) { |a| Rumo::NArray.meshgrid(a, a) }
  row.call("roll", **like_elements) { |a| a.roll(2, axis: -1) }
  row.call("pad", **like_elements) { |a, at| [a.pad(1, constant_values: at[2]), a.pad(2, :reflect)] }
  row.call("shuffle", **like_elements, writes_in_place: true) { |a, _| a.shuffle }
  row.call("shuffle!", **like_elements) { |a| a.dup.shuffle! }
  row.call("unique", **like_elements) { |a, _| a.unique }
  row.call("top_k", **like_elements) { |a| a.top_k(3).first }
  row.call("percentile", **like_elements) { |a| [0, 30, 50, 95, 100].map { a.percentile(_1) } }
  row.call("percentile", **like_elements) { |a| [0, 30, 50, 95, 100].map { a.percentile(_1, axis: 0) } }
  row.call("quantile", **like_elements) { |a| [a.quantile([0, 0.3, 1], axis: 1), a.quantile(0.6, method: :lower)] }
  row.call("partition", **like_elements, writes_in_place: true) { |a| a.partition([1, 4])[false, [1, 4]] }
  row.call("intersect1d", **like_elements) { |a, at| a.intersect1d([at[3], at[8]]) }
  row.call("setdiff1d", **like_elements) { |a, at| a.setdiff1d([at[3], at[8]]) }
  row.call("union1d", **like_elements) { |a, at| a.union1d([at[3], at[8]]) }
  row.call("unique", **like_elements) { |a| a.unique(axis: -1) }
  row.call("average", shift: :follows) { |a| a.average(axis: -1, weights: [1, 2, 3, 1, 2, 4]) }
  row.call("trapezoid", degree: 1) { |a| a.trapezoid(dx: 0.125) }
  row.call("polyfit", cancels_infinities: true) { |a| a.class[0, 1].polyfit(a, 1) }
  row.call("polyval", cancels_infinities: true) { |a| a.polyval(0.25) }
  row.call("median", **like_elements, needs_fractions: true) { |a| a[false, 0..4].median(axis: -1) }
  row.call("mean", **like_elements.merge(degree: nil)) { |a| a.mean(axis: -1) }
  row.call("linspace", **like_elements) { |a, at| [1, 2, 5].map { a.class.linspace(at[0], at[8], _1) } }
  row.call("arange", **like_elements) { |a, at| a.class.arange(at[0], at[8], at[3] - at[0]) }
  row.call("logsumexp", shift: :follows) { |a| a.logsumexp(axis: -1) }

  row.call("unique", **like_order) { |a| a.unique(return_index: true, return_counts: true).drop(1) }
  row.call("argsort", **like_order) { |a, _| a.argsort }
  row.call("argsort", **like_order) { |a| a.argsort(descending: true) }
  row.call("argpartition", **like_order) { |a| a.argpartition(0)[false, 0] }
  row.call("lexsort", **like_order) { |a| Rumo::NArray.lexsort([a.reverse, a]) }
  row.call("digitize", **like_order) { |a, at| [a.digitize([at[3], at[8]]), a.digitize([at[7], at[1]], right: true)] }
  row.call("histogram2d", **like_order) { |a, at| a.histogram2d(a.reverse, [at[0], at[3], at[8]]).first }
  row.call("corrcoef", **like_order, cancels_infinities: true) { |a, _| a.corrcoef }
  row.call("searchsorted", **like_order) { |a, at| a.flatten.dup.sort.searchsorted([0, 3, 8].map(&at), side: :right) }
  row.call("isin", **like_order) { |a, at| [a.isin([at[3], at[8]]), a.isin([at[3], 0.5]), a.isin(a[0..1])] }
  row.call("allclose?", **like_order) { |a, at| [a, a.reverse, at[3]].map { a.allclose?(_1, rtol: 0) } }
  row.call("histogram", **like_order) { |a, at| a.histogram([at[0], at[3], at[4], at[8]]).first }
  row.call("histogram", **like_order) { |a, at| a.histogram(4, range: at[0]..at[8]).first }
  row.call("histogram", **like_order, cancels_infinities: true) { |a| a.histogram(2).first }
  row.call("interp", **like_order) { |a, at| a.interp([at[0], at[8]], [10, 26]) }
  row.call("interp", **like_order) { |a, at| Rumo::NArray.interp(a, [at[1], at[2], at[7]], [1, 5, 0]) }
  row.call("interp", **like_elements) { |a, at| a.class[1, 2, 3].interp([0, 4], [at[0], at[8]]) }

  row.call("softmax", shift: :ignores, cancels_infinities: true, writes_in_place: true) { |a| a.softmax(axis: -1) }
  row.call("log_softmax", shift: :ignores, cancels_infinities: true, writes_in_place: true) { |a| a.log_softmax(-1) }
  row.call("gradient", shift: :ignores, degree: 1, cancels_infinities: true) { |a, _| a.gradient }
  row.call("diff", shift: :ignores, degree: 1, cancels_infinities: true) { |a, _| a.diff }
  row.call("diff", shift: :ignores, cancels_infinities: true) { |a| a.diff(3) }
  row.call("var", **like_spread) { |a| a.var(axis: -1) }
  row.call("cov", **like_spread) { |a| [a.cov, a.cov(a), a.cov(fweights: [1, 2, 3, 1, 2, 4])] }
  row.call("norm", degree: 1) { |a| [nil, 1, 3, -2, Float::INFINITY].map { |ord| a.norm(axis: -1, ord:) } }
  row.call("inner", degree: 2, cancels_infinities: true) { |a| a.inner(a) }
  row.call("outer", degree: 2, cancels_infinities: true, writes_in_place: true) { |a| a.outer(a) }
  row.call("kron", degree: 2, cancels_infinities: true, writes_in_place: true) { |a| a.kron(a) }

  ROUTINES = rows.freeze
end
