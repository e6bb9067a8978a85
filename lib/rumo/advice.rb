# frozen_string_literal: true

# Arrays, their classes, sparse matrices and the top module all give advice.
module Rumo
  # Tells someone who has used one of NumPy's or SciPy's names what to write instead.
  module Advice
    INSTEAD = Ractor.make_shareable(
      {
        "a.cast_to(Rumo::DFloat)" => %i[astype], "a.class" => %i[dtype], "a.transpose" => %i[T permute_dims],
        "a.swapaxes(-1, -2)" => %i[mT matrix_transpose], "a.stddev(ddof: 0)" => %i[std],
        "a.stddev(ddof: 0, nan: true)" => %i[nanstd], "Rumo::SFloat" => %i[float32], "Rumo::DFloat" => %i[float64],
        "a.to_a" => %i[tolist], "a.extract" => %i[item], "a.flatten" => %i[ravel flat], "a.byte_size" => %i[nbytes],
        "a.class::ELEMENT_BYTE_SIZE" => %i[itemsize], "a.to_binary" => %i[tobytes], "a.reverse" => %i[flip],
        "Rumo::DFloat.from_binary(bytes)" => %i[frombuffer], "a.dot(b)" => %i[matmul], "a**b" => %i[power pow],
        "a.ne(0).all?" => %i[all all?], "a.ne(0).any?" => %i[any any?], "a.allclose?(b)" => %i[allclose],
        "a.ne(0).count_true" => %i[count_nonzero], "a.ne(0).where" => %i[flatnonzero], "a == b" => %i[array_equal],
        "a.gather(indices)" => %i[take], "a.scatter(indices, values)" => %i[put], "a.abs" => %i[absolute fabs],
        "a.round" => %i[around], "a.sum(nan: true)" => %i[nansum], "a.mean(nan: true)" => %i[nanmean],
        "a.var(ddof: 0, nan: true)" => %i[nanvar], "a.max" => %i[nanmax amax], "a.min" => %i[nanmin amin],
        "a.median" => %i[nanmedian], "a.argmax" => %i[nanargmax], "a.argmin" => %i[nanargmin],
        "a.trapezoid" => %i[trapz], "a.isin(b)" => %i[in1d], "a.eq(b)" => %i[equal], "a.ne(b)" => %i[not_equal],
        "a & b" => %i[logical_and], "a | b" => %i[logical_or], "~a" => %i[logical_not], "a.on(device)" => %i[to_device],
        "Rumo::NArray.cast(list)" => %i[array], "Rumo::DFloat.new(shape)" => %i[empty],
        "Rumo::DFloat.new(shape).fill(value)" => %i[full], "a.new_zeros" => %i[zeros_like],
        "a.new_ones" => %i[ones_like], "a.new_narray" => %i[empty_like], "a.new_fill(value)" => %i[full_like],
        "Rumo::NArray.eye(n)" => %i[identity], "Rumo::NArray.concatenate" => %i[concat],
        "Rumo::DFloat.maximum" => %i[maximum fmax], "Rumo::DFloat.minimum" => %i[minimum fmin],
        "Rumo::RandomGenerator.new" => %i[random default_rng], "Rumo::Linalg" => %i[linalg],
        "Rumo.load_csv" => %i[loadtxt genfromtxt], "Rumo.save_csv" => %i[savetxt], "Rumo.load_npy" => %i[load],
        "Rumo.save_npy" => %i[save], "Rumo.save_npz" => %i[savez]
      }.flat_map { |call, names| names.product([call]) }.to_h
    )

    INSTEAD_ON_SPARSE = Ractor.make_shareable(
      { T: "a.transpose", toarray: "a.to_dense", todense: "a.to_dense", tocoo: "a.entries", nonzero: "a.entries",
        tocsr: "a.compress(:rows)", tocsc: "a.compress(:columns)", multiply: "a * b", power: "a**b", matmul: "a.dot(b)",
        astype: "a.cast_to(Rumo::DFloat)", data: "a.to_csr", indices: "a.to_csr", indptr: "a.to_csr",
        "[]=": "Rumo::Sparse.from_entries with all the entries, since a Sparse never changes" }
    )

    def self.instead_on_sparse(name)
      INSTEAD_ON_SPARSE.fetch(name) { "a.to_dense.#{name}" if DFloat.public_method_defined?(name) }
    end

    # Most of NumPy's functions are here under the same name, but belong to something else.
    def self.instead_of(name)
      return INSTEAD[name] if INSTEAD.key?(name)
      return "a.#{name}" if DFloat.method_defined?(name) && !Object.method_defined?(name)

      function = name.to_s.sub(/\Aarc/, "a").to_sym
      owners = { "Rumo::NMath" => NMath, "Rumo::FFT" => FFT, "Rumo::NArray" => NArray, "Rumo" => Rumo,
                 "Rumo::Linalg" => LinearAlgebra }
      owner, = owners.find { |_, candidate| candidate.singleton_methods.include?(function) }
      "#{owner}.#{function}" if owner
    end

    private

    def method_missing(name, *arguments)
      advice = is_a?(Sparse) ? Advice.instead_on_sparse(name) : Advice.instead_of(name)
      # A method that only some types have is no mistake of name.
      return super if advice.nil? || (is_a?(NArray) && advice == "a.#{name}")

      receiver = is_a?(Module) ? self : "an instance of #{self.class}"
      error = NoMethodError.new("undefined method '#{name}' for #{receiver}; write #{advice}", name, arguments,
                                receiver: self)
      error.set_backtrace(caller)
      raise error
    end

    # With this, Ruby's own probes for `to_ary` and the like do not come to `method_missing`.
    def respond_to_missing?(*) = false
  end
  private_constant :Advice

  NArray.include(Advice).extend(Advice)
  Sparse.include(Advice)
  extend Advice
end
