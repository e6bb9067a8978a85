# frozen_string_literal: true

require "stringio"

# Random values for the monkey: arrays of every type, layout and state, and arguments right and wrong.
class Oddities
  RECORD = Rumo::Struct.new do
    int8 :tag
    dfloat :point, [2]
  end
  TYPES = [*RumoGenerator::TYPES.map { |type| Rumo.const_get(type.name) }, RECORD].freeze
  SHAPES = [[], [0], [1], [2], [3], [3], [4], [70], [0, 3], [3, 0], [1, 3], [3, 1], [2, 2], [2, 3], [3, 3], [3, 3],
            [2, 3, 3], [2, 0, 2], [1, 2, 1, 2, 3], [1] * 62].freeze
  MATRIX_SHAPES = [[0, 0], [0, 3], [3, 0], [1, 3], [3, 1], [2, 2], [2, 3], [3, 3], [3, 3], [3, 3], [4, 70],
                   [3, (2**32) - 1]].freeze
  VAST_AND_EMPTY = [[0, 2**62], [2**40, 0], [2**40, 0, 2**40], [0, 2**62, 2**62]].freeze
  EXTREMES = [255, -129, 2**31, -(2**31), 2**32, 2**58, (2**62) - 1, (2**63) - 1, -(2**63), 2**64, 10**40].freeze
  FRACTIONS = [0.0, -0.0, 0.5, -2.5, 1e-320, 1e300, Float::NAN, Float::INFINITY, -Float::INFINITY, 1r / 3, 2i].freeze
  RANGES = [0..1, 0...0, 1..-1, 2..0, -9..9, 0.5..2.5, "a".."c", 2.step(0, -1), 0.step(2**62, 2**61),
            (0..1).each].freeze
  # Given in place of a list, these would be the caller's own endless loop.
  ENDLESS = [(0..), (..1), (nil..nil), 0..(2**64), 0..Float::INFINITY, (0..).step(2)].freeze
  SYMBOLS = %i[new rest reverse sum all sin relu tag point left right linear constant edge full same cpu
               unknown].freeze
  # None leads out of the working folder.
  TEXTS = ["", "a", "a.npy", "b.npz", "c.csv", "d.png", "%d", "%s%s", ",", "1 2; 3 4", "ij,jk", "ii->", "\xFF\0",
           "\1" * 72].freeze
  LISTS = [[], [[]], [0], [1, 0], [0, 0, 0], [2, 3], [-1, 5], [[1, 2], [3]], [true, false, true], [nil], [0..2, 1],
           [1.5, "x"], [2**40, 2**40], [1] * 63, [].tap { |list| list << list }].freeze
  OTHERS = [nil, true, false, {}, { a: 1 }, Object.new, BasicObject.new, Integer, Rumo::NArray, Rumo, -> { 1 }].freeze

  # What a word in a signature calls for.
  KINDS = { /operand|NArray|Bit/ => :array, /operand/ => :latest, /operand|Numeric|Float|element/ => :number,
            /Integer|axes|shape/ => :integer, /axes|shape|Array\[/ => :list, /subscript/ => :subscript,
            /dtype|singleton/ => :type, /Symbol|:\w/ => :symbol, /String|path|Path/ => :text,
            /RandomGenerator/ => :generator, /Sparse/ => :sparse, /Array\[Sparse/ => :sparse_list,
            /:rows/ => :compression, /sink|source/ => :text, /sink|source|IO/ => :stream,
            /\A\??shape:/ => :matrix_shape,
            /bool/ => :flag, /Range|axes/ => :range, /\A\??(operand|axes|Range)/ => :endless }.freeze

  # Raises or changes an array whenever it is asked for anything.
  class Meddler < Numeric
    def initialize(oddities)
      super()
      @oddities = oddities
    end

    %i[to_int to_i to_a to_str + - * / < > <=>].each { |name| define_method(name) { |*| @oddities.meddle } }
    def coerce(other) = [other, @oddities.meddle]
    def to_f = Float(to_int)
    def inspect = "meddler"
  end

  attr_reader :throws

  def initialize(random, extremes: EXTREMES)
    @extremes = extremes
    @random = random
    @throws = 0
    @arrays = TYPES.to_h { |type| [type, Array.new(8)] }
    @matrices = Array.new(16)
    @meddler = Meddler.new(self)
  end

  def self.kinds_for(parameter) = KINDS.filter_map { |pattern, kind| kind if parameter.match?(pattern) }

  def pick(list) = list[@random.rand(list.size)]
  def chance?(odds) = @random.rand(odds).zero?

  def one_of(kinds) = kinds.empty? || chance?(6) ? anything : send(pick(kinds))
  def anything = send(pick(%i[array array sparse integer number extreme list range symbol text type other meddler]))

  # Arrays are used again, as earlier calls left them.
  def array(type = self.type) = @latest = from_shelf(@arrays.fetch(type)) { fresh(type) }

  def sparse = chance?(200) ? Rumo::Sparse.allocate : from_shelf(@matrices) { fresh_sparse }

  # Lets later calls work on the result of this one.
  def keep(result)
    shelf = result.is_a?(Rumo::Sparse) ? @matrices : @arrays[result.class]
    shelf[@random.rand(shelf.size)] = result if shelf && result.size < 500 && result.shape.all? { |len| len < 500 }
  end

  def meddle
    case @random.rand(8)
    when 0 then raise IOError, "meddling"
    when 1 then leave
    when 2 then latest.free
    when 3 then latest.send(:initialize, pick(SHAPES))
    when 4 then latest.reshape!(true)
    when 5 then latest.freeze
    end
    integer
  end

  def type = pick(TYPES)

  def generator = Rumo::RandomGenerator.new(@random.rand(4)).tap { |generator| generator.freeze if chance?(30) }

  private

  attr_reader :meddler

  def from_shelf(shelf)
    slot = @random.rand(shelf.size)
    shelf[slot] = shelf[slot].nil? || chance?(12) ? yield : shelf[slot]
  end

  def leave
    @throws += 1
    throw :meddling, 1
  end

  def latest = @latest || array
  def integer = chance?(40) ? extreme : @random.rand(-2..4)
  def extreme = pick(@extremes)
  def number = chance?(2) ? integer : pick(FRACTIONS)

  def list
    if chance?(3)
      Array.new(@random.rand(4)) { chance?(2) ? array : integer }
    else
      pick(LISTS)
    end
  end

  def range = pick(RANGES)
  def endless = pick(chance?(3) ? ENDLESS : RANGES)
  def symbol = pick(SYMBOLS)
  def text = pick(TEXTS)
  def stream = StringIO.new(text.dup)
  def flag = chance?(2)
  def compression = pick(%i[rows columns])
  def matrix_shape = pick(MATRIX_SHAPES)
  def sparse_list = Array.new(@random.rand(4)) { sparse }
  def other = pick(OTHERS)
  def subscript = send(pick(%i[integer integer endless list array symbol flag]))

  def fresh(type)
    shape = chance?(100) ? pick(VAST_AND_EMPTY) : pick(SHAPES)
    return type.new(shape) if chance?(30) || type == RECORD || shape.include?(0)

    array = type.cast(cells(type, shape.inject(1, :*)))
    in_some_state(shape.empty? ? type.new([]).fill(array[0]) : array.reshape!(*shape))
  end

  def fresh_sparse
    shape = matrix_shape
    type = pick(TYPES - [Rumo::RObject, RECORD])
    count = shape.include?(0) ? 0 : pick([0, 1, 5, 12])
    rows, columns = shape.map { |length| Rumo::Int64.cast(Array.new(count) { @random.rand(length) }) }
    matrix = Rumo::Sparse.from_entries(rows, columns, type.cast(cells(type, count)), shape:)
    matrix *= type.ones(shape.first, 1) if chance?(3)
    chance?(2) ? matrix.transpose : matrix
  end

  def cells(type, count)
    return Array.new(count) { @random.rand(2) } if type == Rumo::Bit
    return Array.new(count) { pick([1, 0.5, nil, :x, meddler]) } if type == Rumo::RObject && chance?(3)
    return Array.new(count) { Float(pick(FRACTIONS).real) } if type.name.include?("Float") && chance?(3)

    Array.new(count) { @random.rand(4) }
  end

  def in_some_state(array)
    array = Layouts.copy(array, pick(Layouts::NAMES)) if (1..3).cover?(array.ndim) && chance?(2)
    chance?(5) ? array.send(pick(%i[freeze inplace])) : array
  end
end
