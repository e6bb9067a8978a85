# frozen_string_literal: true

module Cumo
  # The calls that scripts make to wait for a GPU and to ask about it. Rumo uses none, and says so.
  module CUDA
    # Raised by a call that needs a device.
    class RuntimeError < StandardError
      def initialize(message = "there is no CUDA device: Rumo runs Cumo's methods on the CPU") = super
    end

    # Scripts name this in `rescue` clauses. Running out of memory here raises NoMemoryError.
    class OutOfMemoryError < StandardError; end

    # CUDA's runtime interface. A version of 0 is its way to say that nothing is installed.
    module Runtime
      # rubocop:disable Naming/MethodName
      def self.cudaDeviceSynchronize = nil
      def self.cudaGetDeviceCount = 0
      def self.cudaDriverGetVersion = 0
      def self.cudaRuntimeGetVersion = 0
      def self.cudaGetDevice = raise(RuntimeError)
      def self.cudaSetDevice(_id) = raise(RuntimeError)
      def self.cudaDeviceGetAttributes(_attribute, _id) = raise(RuntimeError)
      # rubocop:enable Naming/MethodName
    end

    # A device can be named and waited for, but not used.
    class Device
      attr_reader :id

      def initialize(id = nil)
        @id = id
      end

      def synchronize = nil
      def use = raise(RuntimeError)
      alias with use
      alias compute_capability use
    end

    # The pool of device memory, which is off and empty. Its switches answer whether it was on.
    module MemoryPool
      def self.enable = false
      def self.disable = false
      def self.enabled? = false
      def self.free_all_blocks(_stream = nil) = nil
      def self.n_free_blocks = 0
      def self.used_bytes = 0
      def self.free_bytes = 0
      def self.total_bytes = 0
    end

    # Libraries ask this before they call Cumo's convolutions, and otherwise use their own.
    module CUDNN
      def self.available? = false
    end

    Cudnn = CUDNN
  end

  Cuda = CUDA
end
