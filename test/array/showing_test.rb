# frozen_string_literal: true

require_relative "../test_helper"

# `to_s`, `to_html`, `describe`, and the advice in errors.
class ShowingTest < RumoTest
  def test_columns_line_up
    assert_equal <<~TEXT.chomp, Rumo::DFloat[[[1, -20.25], [NAN, 0.5]], [[0, 1], [-INFINITY, 3]]].to_s
      [[[     1.00,    -20.25],
        [      NaN,      0.50]],

       [[     0.00,      1.00],
        [-Infinity,      3.00]]]
    TEXT
  end

  def test_each_kind_of_element
    { Rumo::Bit[1, 0] => "[1, 0]", Rumo::UInt64[(2**64) - 1] => "[18446744073709551615]", Rumo::Int8.cast(5) => "5",
      Rumo::SFloat[100_000.1] => "[100000.1]", Rumo::BFloat[0.1] => "[0.1]", Rumo::DFloat[1, 2] => "[1.0, 2.0]",
      Rumo::DFloat[1.5e-9, 2] => "[1.5e-09, 2.0e+00]", Rumo::DFloat[1e20] => "[1.0e+20]",
      Rumo::SComplex[0.1 - 2i, 1i] => "[0.1-2.0i, 0.0+1.0i]", Rumo::RObject["a", nil] => '["a", nil]',
      Rumo::DFloat[] => "[]", Rumo::DFloat.zeros(0, 3) => "[] of shape [0, 3]" }.each do |array, text|
      assert_equal text, array.to_s
    end
    assert_equal ["[1, 2]", "[0.667]"],
                 [Rumo::DFloat[1.2, 2].to_s(precision: 0), Rumo::DFloat[2r / 3].to_s(precision: 3)]
  end

  def test_long_axes_show_both_ends_and_long_rows_wrap
    each_layout(Rumo::Int32.new(100, 100).seq) do |array|
      assert_equal "[[   0, ...,   99],\n ...,\n [9900, ..., 9999]]", array.to_s(edge: 1)
      assert_equal 7, array.to_s.lines.size
    end
    lines = Rumo::Int32.new(1000).seq.to_s.lines(chomp: true)

    assert_equal [(0...1000).to_a, true], [lines.join.scan(/\d+/).map(&:to_i), lines.all? { _1.size <= 80 }]
  end

  def test_of_a_pending_result_only_the_corners_are_computed
    with_settings(fusion: true) do
      line = Rumo::Int64.new(1_000_000).seq
      table = (line.expand_dims(1) * 10) + line

      assert_equal "[[       0, ...,   999999],\n ...,\n [ 9999990, ..., 10999989]]", table.to_s(edge: 1)
    end
  end

  def test_pending_results_print_as_computed_ones
    with_settings(fusion: true, fusion_threshold: 1) do
      a = Rumo::HFloat.new(40, 50).seq / 100
      [-> { a - a.mean(axis: 1, keepdims: true) }, -> { Rumo.where(a > 9, a, 1i) }, -> { Rumo::DFloat.eye(50) },
       -> { Rumo::DFloat.linspace(0, 1, 5000) * 2 }].each { |make| assert_equal make.call.compute.to_s, make.call.to_s }
    end
  end

  def test_any_array_can_be_printed
    assert_operator Rumo::Int8.cast(1).broadcast_to([2] * 40).to_s.size, :<, 10_000_000
    assert_match(/empty/, Rumo::DFloat.new(2).to_s)
    Rumo.scope { @freed = Rumo::DFloat.ones(2) and nil }

    assert_match(/freed/, @freed.to_s)
    assert_refusals ArgumentError => [-> { Rumo::Bit[1].to_s(edge: 0) }, -> { Rumo::Bit[1].to_s(precision: 0.5) }]
  end

  def test_a_table_escapes_its_text
    html = Rumo::RObject[["<i>&", 1, 2]].to_html(edge: 1)

    assert_includes html, "<tr><th></th><th>0</th><th>…</th><th>2</th></tr>"
    assert_includes html, '<tr><th>0</th><td>"&lt;i&gt;&amp;"</td><td>…</td><td>2</td></tr>'
    assert_equal '<pre>[[["&lt;"]]]</pre>', Rumo::RObject[[["<"]]].to_html
  end

  def test_describe
    assert_equal({ shape: [2, 2], type: Rumo::DFloat, min: 1, max: 5, mean: 3, stddev: 2, nan_count: 1 },
                 Rumo::DFloat[[1, NAN], [3, 5]].describe)
    assert_in_delta 69_282, Rumo::HFloat[60_000, -60_000, 60_000].describe[:stddev], 1
    assert_equal [nil, 1i, 0], Rumo::DComplex[1i].describe.values_at(:min, :mean, :nan_count)
    assert_equal [[nil, 0], [nil, 1], [0.5, 0]],
                 ([Rumo::Int8[], Rumo::SFloat[NAN], Rumo::Bit[0, 1]].map { _1.describe.values_at(:mean, :nan_count) })
  end

  def test_numpys_names_lead_to_rumos
    a = Rumo::DFloat[1]
    { [a, :astype] => /cast_to/, [a, :std] => /stddev/, [a, :arcsin] => /NMath.asin/, [Rumo, :zeros] => /NArray.zeros/,
      [Rumo, :sum] => /a.sum/, [Rumo, :inv] => /Linalg.inv/, [a.class, :full] => /fill/,
      [Rumo::Sparse.eye(1), :toarray] => /write a.to_dense/, [Rumo::Sparse.eye(1), :var] => /a.to_dense.var/,
      [a, :nonsense] => /nonsense/ }.each do |(receiver, name), advice|
      error = assert_raises(NoMethodError) { receiver.public_send(name) }

      assert_match advice, error.message
      assert_equal [name, false], [error.name, receiver.respond_to?(name)]
    end
    assert_equal [a], [[a]].flatten
  end

  def test_a_mask_among_other_subscripts_leads_to_scatter
    image = Rumo::UInt8.zeros(2, 2, 3)
    mask = Rumo::Bit[[1, 0], [0, 1]]

    assert_match(/scatter\(mask, true/, assert_raises(IndexError) { image[mask, true] = 9 }.message)
    assert_equal 54, image.scatter(mask, true, 9).sum
  end
end
