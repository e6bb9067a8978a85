# frozen_string_literal: true

module Rumo
  # Turns what a caller gave, a path or an IO, into an IO. A caller's IO is left open.
  module Streams
    module_function

    def reading(source, &)
      stream?(source, :read) ? yield(source) : File.open(File.path(source), "rb", &)
    end

    def writing(target, &)
      stream?(target, :write) ? yield(target) : Replacement.write(File.path(target), &)
      nil
    end

    # A Pathname has `read` and `write` too, but they start afresh at each call.
    def stream?(given, action)
      given.respond_to?(action) && !(defined?(::Pathname) && given.is_a?(::Pathname))
    end

    # Keeps the IO from transcoding, as Marshal does.
    def binary(io)
      io.binmode if io.respond_to?(:binmode)
      io
    end

    def regular_file?(source) = !stream?(source, :read) && File.file?(source) && File.readable?(source)

    # An archive is read from its end, so anything but a whole file on disk is first read into memory.
    def file_or_bytes(io) = io.is_a?(File) && io.stat.file? && io.pos.zero? ? io : io.read

    def mappable_path(source)
      raise ArgumentError, "mmap: needs a path, not a #{source.class}" if stream?(source, :read)

      path = File.path(source)
      raise ArgumentError, "cannot map #{path}, as it is not a regular file" unless File.stat(path).file?

      path
    end
  end
  private_constant :Streams
end
