# frozen_string_literal: true

# A random program over a few variables. The seed alone decides its course, so two runs can be compared.
class Program
  TYPES = [Rumo::Bit, Rumo::Int8, Rumo::UInt16, Rumo::Int32, Rumo::Int64, Rumo::HFloat, Rumo::BFloat, Rumo::SFloat,
           Rumo::DFloat, Rumo::DFloat, Rumo::DFloat, Rumo::DComplex].freeze
  BINARY = %i[+ + - * * / % ** eq gt le & | floor_div copysign].freeze
  UNARY = %i[-@ abs square sign floor reciprocal isnan ~ real conj imag nan_to_num popcount].freeze
  MATH = %i[exp sin sqrt log tanh sigmoid relu gelu].freeze
  REDUCTIONS = %i[sum prod mean var min max argmax min_index cumsum count_true sort].freeze
  STEPS = { assign: 10, alias_part: 3, poke: 2, store: 3, update: 3, chain: 1, reshape: 1, seal: 1, release: 1,
            duplicate: 2, peek: 3, total: 3, share: 1, renew: 2 }.flat_map { |step, odds| [step] * odds }.freeze
  VARIABLES = 6

  # What a step may raise. A call that is wrong in two ways may report either, so only the refusal is compared.
  REFUSALS = [ArgumentError, TypeError, RangeError, IndexError, NoMethodError, ZeroDivisionError,
              *%i[CastError ShapeError DimensionError ValueError OperationError]
                .map { |name| Rumo::NArray.const_get(name) }].freeze

  def initialize(seed, rows, columns)
    @random = Random.new(seed)
    @shape = [rows, columns]
    @variables = Array.new(VARIABLES) { fresh }
  end

  # What each step saw, and then what each variable holds.
  def run(steps)
    seen = Array.new(steps) do
      GC.start(full_mark: false) if @random.rand(60).zero?
      step = pick(STEPS)
      [step, attempt { send(step) }]
    end
    seen + @variables.map { |array| [:finally, attempt { bits(array) }] }
  end

  private

  def attempt
    yield
  rescue *REFUSALS
    :refused
  rescue RuntimeError => e
    e.message.match?(/frozen|unallocated/) ? :refused : raise
  end

  def pick(list) = list.sample(random: @random)
  def variable = pick(@variables)
  def scalar = pick([0, 1, 2, 2, -3, 0.5, -1.25])

  def set(array)
    @variables[@random.rand(VARIABLES)] = array
    [array.shape, array.view.contiguous?]
  end

  # A processor passes on the sign and payload of whichever NaN it is given first, so all NaNs count as one.
  def bits(value)
    return value.inspect unless value.is_a?(Rumo::NArray)
    return [bits(value.real), bits(value.imag)] if value.respond_to?(:set_imag)

    plain = value.dup
    plain[plain.isnan] = Float::NAN if plain.respond_to?(:modf)
    [value.class, value.shape, plain.to_binary.hash]
  end

  def fresh
    shape = pick([@shape, @shape, @shape, [@shape[1]], [@shape[0], 1]])
    wave = Rumo::NMath.sin(Rumo::DFloat.new(shape).seq(@random.rand, 1 + @random.rand)) * 9
    pick(TYPES).cast(wave).compute
  end

  def expression(depth = 3)
    return @random.rand(4).zero? ? rearranged(variable) : variable if depth.zero? || @random.rand(5).zero?

    operand = expression(depth - 1)
    @random.rand(2).zero? ? transformed(operand) : combined(operand, expression(depth - 1))
  end

  def transformed(array)
    case @random.rand(6)
    when 0 then array.public_send(pick(UNARY.select { |name| array.respond_to?(name) }))
    when 1 then Rumo::NMath.public_send(pick(MATH), array)
    when 2 then pick(TYPES).cast(array)
    when 3 then array.public_send(operator_of(array), scalar)
    when 4 then array.clip(-2, 3).replace(3, scalar)
    else array - array.mean(axis: -1, keepdims: true)
    end
  end

  def combined(left, right)
    return Rumo.where(left.gt(scalar), right, pick([left, scalar])) if @random.rand(4).zero?

    left.public_send(operator_of(left), right)
  end

  def operator_of(array) = pick(BINARY.select { |name| array.respond_to?(name) })

  # A view that still broadcasts with the variables.
  def rearranged(array)
    case @random.rand(5)
    when 0 then array.reverse(-1)
    when 1 then array[false, 0..0]
    when 2 then array[-1..-1, false]
    when 3 then array[false, Rumo::Int32.new(array.shape.last).seq(3, 5) % array.shape.last]
    else array.view
    end
  end

  def assign = set(expression)
  def renew = set(fresh)
  def alias_part = set(rearranged(variable))
  def duplicate = set(@random.rand(2).zero? ? variable.dup : Marshal.load(Marshal.dump(variable)))
  def seal = variable.freeze.frozen?
  def release = variable.free.shape
  def peek = bits(variable[@random.rand(2)])
  def poke = variable[@random.rand(2)] = @random.rand(2)
  def store = rearranged(variable).store(expression).shape

  def update
    target = variable
    target.inplace.public_send(operator_of(target), expression(2)).out_of_place!.shape
  end

  # Long enough to pass the bound on the size of a plan.
  def chain = set(Array.new(40) { variable }.inject(Rumo::DFloat.cast(variable)) { |sum, term| (sum * 0.5) + term })

  def reshape
    array = variable
    shape = array.shape
    return unless array.contiguous?

    bits(array.reshape!(array.size) * 2).tap { array.reshape!(*shape) }
  end

  def total
    array = expression
    reduction = pick(REDUCTIONS.select { |name| array.respond_to?(name) })
    bits(@random.rand(8).zero? ? array.mulsum(variable) : array.public_send(reduction, axis: pick([nil, 0, -1])))
  end

  # Threads read a result while this one overwrites what it was made from.
  def share
    source = variable
    result = source + expression(1)
    readers = Array.new(2) { Thread.new { bits(result) } }
    Thread.pass
    attempt { source.fill(1) }
    readers.map(&:value)
  end
end
