# frozen_string_literal: true

require "rbs"
require "rbs/test"
require_relative "../../support/places"

# Wraps every method of the table of operations in the hooks of RBS::Test, for the rest of the process.
class CallRecorder
  Call = Struct.new(:place, :receiver, :trace)

  # Some releases of RBS have no name under which to wrap this operator.
  RBS::Test::Hook::OPERATORS[:**] ||= "power"

  def initialize(table)
    table.by_place.each do |place, rows|
      key = "#{place.owner} #{place.scope}"
      RBS::Test::Observer.register(key, ->(receiver, trace) { note(place, receiver, trace) })
      holder = Places.holder_of(place)
      rows.flat_map(&:names).each { |name| RBS::Test::Hook.hook_instance_method(holder, name.to_sym, key:) }
    end
  end

  # The calls that the block makes, and that Rumo makes for it.
  def record
    @calls = []
    yield
    @calls
  ensure
    @calls = nil
  end

  private

  # A call that raises may be wrong on purpose. A list that a call gives is copied, as its caller may change it.
  def note(place, receiver, trace)
    call = trace.method_call
    return if @calls.nil? || call.exception?

    if call.exit_value.is_a?(Array)
      trace.method_call = RBS::Test::ArgumentsReturn.return(arguments: call.arguments, value: call.exit_value.dup)
    end
    @calls << Call.new(place, receiver, trace)
  end
end
