# frozen_string_literal: true

module Rumo
  # Arrays from other objects, and other objects from arrays.
  class NArray
    class << self
      # Each element type has a `cast` of its own; this one chooses the type.
      def cast(source)
        case source
        when NArray then source
        when Numeric then array_type([source]).cast(source)
        when Array then (array_type(source) || RObject).cast(source)
        else cast(elements_of(source))
        end
      end

      def asarray(source)
        case source
        when NArray then source.ndim.zero? ? source.expand_dims(0) : source
        when Numeric, Range then self[source]
        else cast(source)
        end
      end

      private

      # A range of integers stays folded, because array literals expand it natively.
      def elements_of(source)
        return [source] if source.is_a?(Range) && source.begin.is_a?(Integer) && source.end.is_a?(Integer)
        raise CastError, "this needs a dense array: call to_dense on the Sparse first" if source.is_a?(Sparse)
        raise TypeError, "cannot make an array of #{source.class}" unless source.respond_to?(:to_a)
        raise RangeError, "cannot make an array of an endless sequence" if endless?(source)

        source.to_a
      end

      def endless?(source) = (source.is_a?(Range) || source.is_a?(Enumerator)) && source.size == Float::INFINITY
    end

    def new_narray = Axes.blank(self, shape)

    def new_zeros = Placement.beside(self) { self.class.zeros(*shape) }

    def new_ones = Placement.beside(self) { self.class.ones(*shape) }

    def new_fill(value) = new_narray.fill(value)

    def deg2rad = self * (::Math::PI / 180)

    def rad2deg = self * (180 / ::Math::PI)

    def to_i = sole_element(Integer).to_i

    def to_f = sole_element(Float).to_f

    def to_c = sole_element(Complex).to_c

    private

    def sole_element(target)
      raise TypeError, "can't convert #{self.class} of #{size} elements into #{target}" unless size == 1

      self[0]
    end
  end
end
