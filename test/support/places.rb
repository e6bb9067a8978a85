# frozen_string_literal: true

require_relative "../../ext/rumo/gen/table"

# Finds the classes and modules that the table of operations names.
module Places
  # The module whose instance methods are the methods of `place`, if there is one.
  def self.holder_of(place)
    owner = place.owner == "Rumo" ? Rumo : Rumo.const_get(place.owner, false)
    case place.scope
    when :instance then owner unless RumoGenerator::MODULES.include?(place.owner)
    when :class then owner.singleton_class
    when :math then owner::Math.singleton_class if owner.const_defined?(:Math, false)
    end
  end
end
