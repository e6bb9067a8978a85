# frozen_string_literal: true

require_relative "../../../ext/rumo/gen/table"
require_relative "oddities"

# Calls every public method in the table of operations, with random receivers and arguments.
class Monkey
  # Raised in a call that has used this many seconds of processor time.
  Stuck = Class.new(Exception) # rubocop:disable Lint/InheritException
  LONGEST_CALL = 10

  Parameter = Struct.new(:keyword, :counts, :kinds)
  Target = Struct.new(:name, :places, :overloads)

  # Each fault with the first call that showed it, and how many calls returned.
  attr_reader :faults, :returns

  def initialize(seed, **oddities)
    @random = Random.new(seed)
    @values = Oddities.new(@random, **oddities)
    @targets = RumoGenerator::Table.new.operations.reject(&:private?).map { |operation| target_of(operation) }
    @faults = {}
    @returns = @calls = 0
  end

  def run(calls)
    watchdog = Thread.new(Thread.current) { |caller| watch(caller) }
    calls.times do |number|
      choose_settings if (number % 64).zero?
      call(@targets[number % @targets.size])
    end
  ensure
    watchdog.kill
    Rumo.strict = false
  end

  private

  def target_of(operation)
    overloads = operation.signature.overloads.map do |overload|
      operation.signature.send(:parameters_of, overload).grep_v(/\A\*\*/).map { |text| parameter_of(text) }
    end
    Target.new(operation.name.to_sym, operation.places, overloads)
  end

  def parameter_of(text)
    counts = { "?" => 0..1, "*" => 0..3 }.fetch(text[0], 1..1)
    Parameter.new(text[RumoGenerator::Signature::KEYWORD, 1]&.to_sym, counts, Oddities.kinds_for(text))
  end

  def choose_settings
    Rumo.threads = @random.rand(1..3)
    Rumo.fusion = true
    Rumo.strict = @values.chance?(4)
    Rumo.memory_allowance = @values.pick([1 << 20, 1 << 28])
    Rumo.fusion_threshold = @values.pick([1, 1000])
  end

  def call(target)
    @calls += 1
    Rumo::NArray.srand(@calls)
    receiver = receiver_at(@values.pick(target.places))
    arguments, keywords = arguments_for(@values.pick(target.overloads))
    block = proc { @values.chance?(8) ? @values.meddle : 1 } if @values.chance?(2)
    catching(target) { now_and_then_scoped { use(receiver.public_send(target.name, *arguments, **keywords, &block)) } }
  rescue Stuck, StandardError, NotImplementedError, NoMemoryError, SystemStackError => e
    return unless fault?(e)

    @faults["#{target.name}: #{e.message}"] ||= "call #{@calls}: #{describe([receiver, arguments, keywords])}"
  end

  # Results that are kept for later calls are then freed ones.
  def now_and_then_scoped(&) = @values.chance?(16) ? Rumo.scope(&) : yield

  # A throw must end the call at once, so it is the only one and it arrives here. Ruby's own `%d` drops one.
  def catching(target)
    before = @values.throws
    arrivals = catch(:meddling) { yield.then { 0 } }
  ensure
    is_lost = @values.throws - before != arrivals.to_i
    raise "internal error: a throw was swallowed" if is_lost && !target.name.start_with?("format")
  end

  def fault?(error)
    error.is_a?(Stuck) || (error.instance_of?(RuntimeError) && error.message.include?("internal error"))
  end

  # A small result is read, since a pending one or a view could hide a fault until then.
  def use(result)
    @returns += 1
    return unless result in Rumo::NArray | Rumo::Sparse

    (result.is_a?(Rumo::Sparse) ? result.entries : result.dup) if result.size < 500 && @values.chance?(2)
    @values.keep(result) if @values.chance?(8)
  end

  def receiver_at(place)
    owner = place.owner == "Rumo" ? Rumo : Rumo.const_get(place.owner)
    type = { Rumo::NArray => @values.type, Rumo::Struct => Oddities::RECORD }.fetch(owner, owner)
    case place.scope
    when :instance then instance_of(type)
    when :math then owner::Math
    else @values.chance?(4) ? owner : type
    end
  end

  def instance_of(type)
    return @values.generator if type == Rumo::RandomGenerator

    type == Rumo::Sparse ? @values.sparse : @values.array(type)
  end

  def arguments_for(parameters)
    arguments = []
    keywords = {}
    parameters.each do |parameter|
      @random.rand(parameter.counts).times do
        value = @values.one_of(parameter.kinds)
        parameter.keyword ? keywords[parameter.keyword] = value : arguments << value
      end
    end
    arguments << @values.anything if @values.chance?(50)
    [arguments, keywords]
  end

  def describe(value, depth = 0)
    case value
    when Rumo::NArray then "#{value.class}#{value.shape}"
    when Array, Hash then depth > 4 ? "..." : "[#{value.map { |part| describe(part, depth + 1) }.join(", ")}]"
    when Kernel then value.inspect
    else "a BasicObject"
    end
  end

  def watch(caller)
    loop do
      call = @calls
      start = processor_time
      sleep 0.5 while call == @calls && processor_time - start < LONGEST_CALL
      caller.raise(Stuck, "the call does not end") if call == @calls
    end
  end

  def processor_time = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
end
