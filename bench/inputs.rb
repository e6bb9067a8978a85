# frozen_string_literal: true

require "rumo"

module Bench
  # The arrays that jobs use by name. Each is made once and put in a file, so every library gets the same numbers.
  class Inputs
    LONG = 4_000_037
    MEDIUM = 500_009
    SIZES = [100, 1_000, 10_000, 100_000, 1_000_000].freeze

    # The type and shape of each, and the range of its uniformly random values.
    TABLE = {
      "x" => [:DFloat, [LONG], -1..1], "y" => [:DFloat, [LONG], 1..2],
      "u" => [:DFloat, [MEDIUM], -1..1], "v" => [:DFloat, [MEDIUM], 1..2],
      "singles" => [:SFloat, [LONG], -4..4], "halves" => [:HFloat, [MEDIUM], -4..4],
      "waves" => [:DComplex, [MEDIUM], -1..1], "samples" => [:Int16, [LONG], -10_000..10_000],
      "ids" => [:Int64, [MEDIUM], 0..50_000], "picks" => [:Int64, [MEDIUM], 0..LONG],
      "grid" => [:DFloat, [1500, 1300], -1..1], "row" => [:DFloat, [1300], 1..2],
      "wide" => [:DFloat, [100, 40_000], -1..1],
      "square" => [:DFloat, [701, 701], -1..1], "tiles" => [:DFloat, [20_000, 4, 4], -1..1],
      "down" => [:Int64, [MEDIUM], 0..1500], "across" => [:Int64, [MEDIUM], 0..1300],
      "points" => [:DFloat, [600_011, 3], -1..1], "rotation" => [:DFloat, [3, 3], -1..1],
      "image" => [:UInt8, [1080, 1920, 3], 0..256], "gains" => [:SFloat, [3], 0..1],
      "batch" => [:SFloat, [32, 64, 28, 28], -2..2], "bias" => [:SFloat, [64, 1, 1], -1..1],
      "vectors" => [:SFloat, [10_000, 96], -1..1], "weights" => [:SFloat, [96, 200], -1..1],
      "tokens" => [:Int64, [64, 500], 0..10_000],
      "readings" => [:DFloat, [40_000, 12], -100..100], "counts" => [:Int32, [40_000, 12], 0..1000],
      **SIZES.to_h { |size| ["n#{size}", [:DFloat, [size], -1..1]] },
      "week" => [:DFloat, [500], -10..30], "bids" => [:DFloat, [5000], 1..2], "asks" => [:DFloat, [5000], 1..2],
      "sound" => [:SFloat, [20_000], -1..1], "spectrum" => [:DComplex, [2048], -1..1],
      "stamps" => [:Int64, [2000], 1_600_000_000..1_700_000_000],
      "sheet" => [:DFloat, [200, 24], -1..1], "prices" => [:DFloat, [24], 1..2], "outcomes" => [:DFloat, [200], 0..1],
      "logits" => [:SFloat, [100, 40], -4..4], "lexicon" => [:SFloat, [1000, 48], -1..1],
      "phrase" => [:Int64, [64], 0..1000], "cells" => [:UInt8, [128, 128], 0..2],
      "roads" => [:DFloat, [120, 120], 1..100],
      "users" => [:Int32, [1_500_007], 0..80_000], "tastes" => [:DFloat, [1_500_007], 0..1],
      "stars" => [:DFloat, [1_500_007], 1..5],
      "by_user" => [:DFloat, [80_000], 1..2], "by_item" => [:DFloat, [20_000], 1..2],
      "user_traits" => [:DFloat, [80_000, 24], -1..1], "item_traits" => [:DFloat, [20_000, 24], -1..1]
    }.freeze

    attr_reader :folder

    def initialize(folder)
      @folder = folder
      @described = {}
    end

    # What a worker needs to load each input that `code` mentions.
    def used_by(code)
      (code.scan(/\w+/) & TABLE.keys).map { |name| @described[name] ||= save(name) }
    end

    private

    # The raw bytes are for the workers. A job that mentions `grid.npy` or `grid.csv` finds that file too.
    def save(name)
      type, shape, range = TABLE.fetch(name)
      array = random(name, Rumo.const_get(type), shape, range)
      File.binwrite(File.join(folder, name), array.to_binary)
      Rumo.save_npy(File.join(folder, "#{name}.npy"), array) if name == "grid"
      Rumo.save_csv(File.join(folder, "#{name}.csv"), array) if %w[readings counts].include?(name)
      { name:, type:, shape: }
    end

    def random(name, type, shape, range)
      Rumo::NArray.srand(TABLE.keys.index(name))
      draw = -> { Rumo::DFloat.new(*shape).rand(range.begin, range.end) }
      type.cast(type == Rumo::DComplex ? draw.call + (draw.call * 1i) : draw.call)
    end
  end
end
