# frozen_string_literal: true

require "pathname"
require "rbs"
require "rbs/test"
require "stringio"

# Compares recorded calls with the signatures in a folder. RBS::Test::Tester would do too little: it takes any object
# for `instance`, and any kind of array for a `self` that NArray declares.
class SignatureCheck
  # RBS::Test ignores the length of a tuple, and takes an endless Enumerator only for one that is declared as endless.
  class TypeCheck < RBS::Test::TypeCheck
    def value(object, type)
      return object.is_a?(Enumerator) if type.to_s == "::Enumerator[untyped, untyped]"

      super && (!type.is_a?(RBS::Types::Tuple) || object.size == type.types.size)
    end
  end

  def initialize(folder)
    loader = RBS::EnvironmentLoader.new
    loader.add(path: Pathname(folder))
    @builder = RBS::DefinitionBuilder.new(env: RBS::Environment.from_loader(loader).resolve_type_names)
  end

  # A line for each kind of call that its signature does not allow.
  def faults(calls) = calls.filter_map { |call| fault(call) }.uniq

  private

  def fault(call)
    # An Enumerator is checked by running it again, for which its stream must be at the start.
    call.trace.method_call.arguments.grep(StringIO).each(&:rewind)
    name = call.trace.method_name
    label = "#{call.place.owner}#{call.place.scope == :instance ? "#" : "."}#{name}"
    method = definition_of(call.place).methods[name] or return "#{label} has no signature"
    return if type_check_for(call).overloaded_call(method, label, call.trace, errors: []).empty?

    "#{label}#{describe(call.trace)} is not #{method.method_types.join(" | ")}"
  end

  def definition_of(place)
    path = ["Rumo", place.owner, ("Math" if place.scope == :math)].compact.uniq
    name = RBS::Factory.new.type_name("::#{path.join("::")}")
    place.scope == :instance ? @builder.build_instance(name) : @builder.build_singleton(name)
  end

  def type_check_for(call)
    receiver = call.receiver
    self_class, instance_class = receiver.is_a?(Module) ? [receiver.singleton_class, receiver] : [receiver.class] * 2
    TypeCheck.new(self_class:, instance_class:, builder: @builder, sample_size: nil, unchecked_classes: [])
  end

  def describe(trace)
    call = trace.method_call
    arguments = call.arguments.map { |argument| kind_of(argument) }.join(", ")
    "(#{arguments})#{" { ... }" if trace.block_given} -> #{kind_of(call.exit_value)}"
  end

  def kind_of(object)
    case object
    when Array then "[#{object.map { |item| kind_of(item) }.uniq.join(", ")}]"
    when Hash then "{ #{object.map { |key, item| "#{key}: #{kind_of(item)}" }.join(", ")} }"
    when Symbol, Module, true, false, nil then object.inspect
    else object.class.to_s
    end
  end
end
