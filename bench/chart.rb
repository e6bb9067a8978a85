# frozen_string_literal: true

require "erb"
require_relative "table"

module Bench
  # A suite's chart in SVG: each job's speed beside the first rival's, on a logarithmic axis, a band for each group.
  class Chart
    WIDTH = 800
    LEFT = 130
    RIGHT = 690
    TOP = 96
    BAND = 44
    # The axis runs between these powers of two, and jobs beyond it are drawn at its ends.
    OCTAVES = (-5..5)
    COLOURS = { "Rumo" => "#c2255c", "Numo" => "#5c7185" }.freeze

    # One library's jobs within a band.
    Lane = Struct.new(:y, :colour, :ratios, :mean)

    def initialize(comparisons, rivals)
      @baseline, *@others = rivals
      @comparisons = comparisons.select { |one| one.rivals.include?(@baseline) && one.mean_speed_up(@baseline) }
    end

    def empty? = @comparisons.empty?

    def title = "Speed relative to #{@baseline.name}"

    def to_s
      ERB.new(File.read(File.join(__dir__, "chart.svg.erb"), encoding: "UTF-8"),
              trim_mode: "-").result(binding)
    end

    private

    def names = ["Rumo", *@others.map(&:name)]

    def bottom = TOP + (BAND * @comparisons.size)

    def x(ratio)
      share = (Math.log2(ratio).clamp(OCTAVES) - OCTAVES.begin) / (OCTAVES.size - 1.0)
      (LEFT + (share * (RIGHT - LEFT))).round(1)
    end

    def tick_label(octave)
      beyond = { OCTAVES.begin => "≤ ", OCTAVES.end => "≥ " }[octave]
      "#{beyond}#{2**octave}×"
    end

    def lanes(comparison, middle)
      [comparison.rumo, *@others].each_with_index.filter_map do |library, index|
        mean = comparison.mean_speed_up(@baseline, library) or next
        y = middle + (16 * index) - (8 * @others.size)
        Lane.new(y, COLOURS.fetch(library.name), comparison.speed_ups(@baseline, library), mean)
      end
    end
  end
end
