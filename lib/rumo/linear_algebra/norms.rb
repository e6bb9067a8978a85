# frozen_string_literal: true

module Rumo
  # Norms and condition numbers.
  module LinearAlgebra
    module_function

    def norm(a, ord = nil, axis: nil, keepdims: false)
      a = Operands.floats(Operands.array(a))
      axes = Norms.axes(axis, a.ndim)
      norms = Norms.along(a, axes, Norms.order(ord))
      return norms unless keepdims

      shape = a.shape.each_with_index.map { |length, position| axes.include?(position) ? 1 : length }
      Operands.real_type(a).cast(norms).reshape(shape)
    end

    def cond(a, ord = nil)
      a = Operands.matrix(a)
      order = Norms.order(ord) || 2
      return norm(a, order, axis: [-2, -1]) if a.empty?

      [2, -2].include?(order) ? Norms.spread(svdvals(a), order) : Norms.condition(a, order)
    end

    # The parts of `norm` and `cond`.
    module Norms
      NAMED = { "inf" => Float::INFINITY, "-inf" => -Float::INFINITY, "fro" => :fro, "nuc" => :nuc }.freeze
      OF_SINGULAR_VALUES = { 2 => :max, -2 => :min, :nuc => :sum }.freeze

      module_function

      def order(ord) = (ord in nil | Numeric) ? ord : NAMED[Operands.choice(ord, "ord", NAMED.keys)]

      def axes(axis, ndim)
        return Array.new(ndim, &:itself) if axis.nil?

        axes = (axis in Array | NArray) ? axis.to_a : [axis]
        raise ArgumentError, "invalid axis: #{axis.inspect}" unless axes in [Integer] | [Integer, Integer]
        raise ArgumentError, "axis is out of range: #{axes}" unless axes.all?(-ndim...ndim)

        axes = axes.map { |position| position % ndim }
        axes.uniq == axes ? axes : raise(ArgumentError, "invalid axis: #{axis.inspect} names one twice")
      end

      def along(a, axes, order)
        others = Array.new(a.ndim, &:itself) - axes
        return others.empty? ? 0.0 : Operands.real_type(a).zeros(*a.shape.values_at(*others)) if a.empty?

        case [axes.size, order]
        in [_, nil] | [2, :fro] then a.norm(axis: axes)
        in [1, Numeric] then a.norm(axis: axes, ord: order)
        in [2, _] then of_matrices(a.transpose(*others, *axes), order)
        else raise ArgumentError, "invalid ord: #{order} along #{axes.size} axes"
        end
      end

      def of_matrices(a, order)
        _order, reduction = OF_SINGULAR_VALUES.find { |known, _| known == order }
        return Matrices.reduce(LinearAlgebra.svdvals(a), reduction) if reduction
        raise ArgumentError, "invalid ord: #{order} for a matrix" unless order.abs == 1 || order.infinite?

        a.norm(axis: [-2, -1], ord: order)
      end

      # The ratio of the extreme singular values, which is infinite for a matrix of zeros too.
      def spread(values, order)
        largest, least = [0, -1].map { |position| values[false, position..position] }
        ratios = Rumo.where(least.eq(0), Float::INFINITY, largest / least)
        Routines.without_last_axis(order.positive? ? ratios : ratios.reciprocal).extract
      end

      def condition(a, order)
        LinearAlgebra.norm(a, order, axis: [-2, -1]) * LinearAlgebra.norm(LinearAlgebra.inv(a), order, axis: [-2, -1])
      rescue NArray::LinalgError
        return Float::INFINITY if a.ndim == 2

        Operands.real_type(a).cast(a.each_over_axis(0).map { |part| condition(part, order) })
      end
    end
    private_constant :Norms
  end
end
