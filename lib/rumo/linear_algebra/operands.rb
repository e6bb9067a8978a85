# frozen_string_literal: true

module Rumo
  module LinearAlgebra
    # Checks of arguments. Where programs match on a message of numo-linalg-alt, it has the same words.
    module Operands
      module_function

      # An array that arithmetic leaves alone, even if the given one is `inplace`.
      def array(given)
        refuse_sparse if given.is_a?(Sparse)
        array = NArray.asarray(given)
        array = of_numbers(array) if array.is_a?(RObject) && !given.is_a?(NArray)
        raise ArgumentError, "invalid array type: #{array.class}" if array.is_a?(RObject) || array.is_a?(Struct)

        array.inplace? ? array.view : array
      end

      def refuse_sparse
        raise ArgumentError, "this operand must be dense: call to_dense on it. A Sparse may be the matrix of cg or " \
                             "truncated_svd, and has a dot and a norm of its own"
      end

      # A list with a Rational or a huge Integer in it makes objects.
      def of_numbers(objects)
        numbers = objects.to_a.flatten
        return objects unless numbers.all?(Numeric)

        (numbers.all?(&:real?) ? DFloat : DComplex).cast(objects)
      end

      def matrix(given, name = "a", error: NArray::ShapeError)
        matrix = array(given)
        return matrix if matrix.ndim >= 2

        raise error, "input array #{name} must be 2-dimensional, or a stack of matrices, not of shape #{matrix.shape}"
      end

      def square(given, name = "a")
        matrix = matrix(given, name)
        shape = matrix.shape
        return matrix if shape[-1] == shape[-2]

        raise NArray::ShapeError, "input array #{name} must be square, not of shape #{shape}"
      end

      # For a function whose result has a shape that depends on the elements.
      def single_matrix(given, name = "a")
        matrix = matrix(given, name)
        return matrix if matrix.ndim == 2

        raise NArray::ShapeError, "input array #{name} must be 2-dimensional, not a stack of shape #{matrix.shape}"
      end

      # The choice as a String. It may be given as a Symbol.
      def choice(given, name, choices)
        text = given.to_s if given in String | Symbol
        return text if choices.include?(text)

        raise ArgumentError, "invalid #{name}: #{given.inspect} is none of #{choices.join(", ")}"
      end

      def lower?(uplo) = choice(uplo, "uplo", %w[U L]) == "L"

      def element_type(array) = array.is_a?(Sparse) ? array.dtype : array.class

      def complex?(array) = [SComplex, DComplex].any? { |type| element_type(array) <= type }

      def single?(array) = [SFloat, SComplex, HFloat, BFloat].any? { |type| element_type(array) <= type }

      # The type of a result: single precision only if all operands have at most that.
      def float_type(*arrays)
        types = arrays.any? { |array| complex?(array) } ? [SComplex, DComplex] : [SFloat, DFloat]
        arrays.all? { |array| single?(array) } ? types.first : types.last
      end

      def real_type(array) = single?(array) ? SFloat : DFloat

      def floats(array) = float_type(array).cast(array)
    end
    private_constant :Operands
  end
end
