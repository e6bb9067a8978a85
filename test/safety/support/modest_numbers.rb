# frozen_string_literal: true

# Refuses the vast powers and shifts that `RObject` would pass on to Ruby, whose own arithmetic does not
# survive running out of memory: GMP aborts, and Ruby 4.0 frees an Integer that it never finished.
module ModestNumbers
  OPERATORS = { Integer => %i[** << >>], Rational => %i[**], Complex => %i[**] }.freeze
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
          is_exact = [Integer, Rational].any? { |type| type === amount } # rubocop:disable Style/CaseEquality
          raise RangeError, "the result would be vast" if is_exact && amount.abs > LARGEST_AMOUNT

          super(amount)
        end
      end
    end
  end
end
