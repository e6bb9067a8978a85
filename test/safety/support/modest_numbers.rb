# frozen_string_literal: true

# Refuses the vast powers and shifts that `RObject` would pass on to Ruby, whose own arithmetic does not
# survive running out of memory: GMP aborts, and Ruby 4.0 frees an Integer that it never finished.
module ModestNumbers
  OPERATORS = { Integer => %i[** << >>], Rational => %i[**], Complex => %i[**] }.freeze
  LARGEST_BASE = 2**1024
  LARGEST_AMOUNT = 300

  # For a child process only.
  def self.install
    OPERATORS.each { |type, names| type.prepend(guards_for(names)) }
  end

  def self.guards_for(names)
    Module.new do
      names.each do |name|
        define_method(name) do |amount|
          amount = Integer.try_convert(amount) || amount unless name == :**
          raise RangeError, "the result would be vast" if ModestNumbers.vast?(self, amount)

          super(amount)
        end
      end
    end
  end

  def self.vast?(base, amount)
    case amount
    when Integer, Rational then amount.abs > LARGEST_AMOUNT || base.rect.any? { |part| part.abs > LARGEST_BASE }
    else false
    end
  end
end
