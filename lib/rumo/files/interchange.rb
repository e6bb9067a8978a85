# frozen_string_literal: true

# Arrays to and from the real Numo, in a process that has both.
module Rumo
  # Copies arrays between two libraries that share their class names and binary forms.
  module Interchange
    module_function

    def numo
      return ::Numo if defined?(::Numo::NArray)

      raise NameError, "Numo is not loaded: require \"numo/narray\" first"
    end

    def copy(array, from:, to:)
      type = to.const_get(type_name(array, from), false)
      return type.new(*array.shape) if array.empty?

      type == to::RObject ? copy_objects(array, type) : type.from_binary(array.to_binary, array.shape)
    end

    # Objects have no binary form, but both libraries load the same Marshal payload: version, shape, flags, elements.
    def copy_objects(array, type)
      type.allocate.tap { |copy| copy.marshal_load([1, array.shape, 0, array.to_enum(:each).to_a]) }
    end

    # The name of the built-in class, also for an instance of a subclass.
    def type_name(array, library)
      type = array.class.ancestors.find { |ancestor| ancestor.is_a?(Class) && ancestor.superclass == library::NArray }
      raise TypeError, "cannot convert a #{array.class}: convert each field" if type == library::Struct

      type.name.split("::").last
    end
  end
  private_constant :Interchange

  def self.from_numo(array)
    return array if array.is_a?(NArray)
    raise TypeError, "expected a Numo::NArray, not #{array.class}" unless array.is_a?(Interchange.numo::NArray)

    Interchange.copy(array, from: Interchange.numo, to: Rumo)
  end

  # The way back to Numo.
  class NArray
    def to_numo
      numo = Interchange.numo
      return self if is_a?(numo::NArray)

      Interchange.copy(is_a?(HFloat) || is_a?(BFloat) ? SFloat.cast(self) : self, from: Rumo, to: numo)
    end
  end
end
