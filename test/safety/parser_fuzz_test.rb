# frozen_string_literal: true

require_relative "support/safety_test_case"

# Damaged Marshal payloads and text either give a sound array or raise an ordinary error.
class ParserFuzzTest < SafetyTestCase
  # A longer run goes on for this many seconds.
  SECONDS = Float(ENV.fetch("RUMO_FUZZ_SECONDS", 0))
  LEAST_CASES = 5000

  RECORD = Rumo::Struct.new do
    int8 :tag
    sfloat :point, [2]
  end
  FIELDS = [nil, true, 0, 1, -1, 2, 3, 7, 2**31, 2**58, 2**63, 2**64, 1.5, NAN, "", "\0", "\xFF" * 48, :a, [], [0],
            [-1], [6], [3, 2], [0, 2**40], [2**32, 2**32], [1] * 63, [[2], 3], [nil] * 6, 0..1, {}].freeze
  TOKENS = ["1", "-2", "3.5", "1e400", "1e-400", "0x1f", "0b1", "1_0", "2i", "1+2i", "1/0", "1@2i", "1e99999999i",
            "true", "nil", "NaN", "9" * 30, ".", "-", "e", "i", " ", " ", " ", "\t", ";", "\n", "\n\n", "\r\n", ",",
            "[", "#", "\0", "\xFF", "é", "`exit`"].freeze

  def setup
    @random = Random.new(SEED)
  end

  def test_marshal_payloads
    originals = [*TYPES, Rumo::HFloat].product([[], [0], [9], [2, 3]]).map { |type, shape| type.ones(shape) }
    originals << RECORD.new(2, 3)
    fuzz do
      original = pick(originals)
      @input = damaged(original.marshal_dump)
      pick([original, pick(originals)]).class.allocate.tap { |array| array.marshal_load(@input) }
    end
  end

  def test_marshal_payloads_of_sparse_matrices
    originals = [Rumo::Sparse.eye(3, 4), Rumo::Sparse.eye(0), Rumo::Sparse.diag([1i, 2], k: -1).transpose]
    fuzz do
      @input = pick(originals).send(:marshal_dump)
      @input[@random.rand(7)] = @random.rand(3).zero? ? pick(FIELDS) : random_indices
      Rumo::Sparse.allocate.send(:marshal_load, @input).tap(&:entries).diagonal
    end
  end

  def test_text
    fuzz do
      @input = Array.new(@random.rand(12)) { pick(TOKENS) + pick(["", " ", " ", "\n"]) }.join
      @input.force_encoding(pick(%w[BINARY UTF-16LE Shift_JIS])) if @random.rand(20).zero?
      pick([Rumo::NArray, *TYPES]).parse(@input, **pick([{}, {}, { split1d: "," }, { split2d: "" }]))
    end
  end

  private

  def pick(list) = list.sample(random: @random)

  def random_indices = pick(TYPES).cast(Array.new(@random.rand(5)) { @random.rand(0..4) % pick([2, 5]) })

  def damaged(payload)
    @random.rand(1..2).times do
      case @random.rand(5)
      when 0 then payload[@random.rand(5)] = pick(FIELDS)
      when 1 then payload[1] = Array.new(@random.rand(4)) { @random.rand(3).zero? ? pick(FIELDS) : @random.rand(4) }
      when 2 then payload[2] = @random.rand(-4..4)
      when 3 then payload[3] = @random.bytes(@random.rand(150))
      else payload.pop if @random.rand(4).zero?
      end
    end
    payload
  end

  def fuzz(&)
    require_linux
    isolated(patience: PATIENCE + SECONDS) do
      $VERBOSE = nil
      limit_growth_to 512 * MEGABYTE
      finish = Time.now + SECONDS
      outcomes = Hash.new(0)
      outcomes[outcome(&)] += 1 while outcomes.values.sum < LEAST_CASES || Time.now < finish
      puts "#{name}: #{outcomes}" if SECONDS.positive?

      assert_equal %i[read refused], outcomes.keys.sort
    end
  end

  def outcome
    array = yield
  rescue ArgumentError, TypeError, RangeError, IndexError, EncodingError, Rumo::NArray::CastError, ShapeError,
         DimensionError
    :refused
  rescue StandardError, NoMemoryError => e
    flunk "#{@input.inspect} raised #{e.inspect}"
  else
    assert_equal array.shape, array.dup.shape
    refute_empty array.inspect unless array.empty?
    :read
  end
end
