# frozen_string_literal: true

module Rumo
  # Turns what a caller gave, a path or an IO, into what the extension takes. A caller's IO is left open.
  module Streams
    # These name a stream that is already open, even when that leads to a regular file.
    OPEN_STREAMS = %r{\A/(dev/(stdout|stderr|fd/\d+)|proc/\w+/fd/\d+)\z}

    BYTES_PER_READ = 1 << 20

    module_function

    def reading(source, &)
      stream?(source, :read) ? yield(source) : File.open(File.path(source), "rb", &)
    end

    # Yields an IO, or the path of a regular file, which the extension replaces.
    def writing(target, &)
      stream?(target, :write) ? yield(target) : writing_to_path(File.path(target), &)
      nil
    end

    def writing_to_path(path, &)
      special_file?(path) ? File.open(path, "ab", &) : yield(path)
    rescue SystemCallError => e
      raise SystemCallError.new(path, e.errno), cause: nil
    end

    # A device or a pipe cannot be replaced, and only Ruby can wait for one.
    def special_file?(path)
      OPEN_STREAMS.match?(path.b) || !File.stat(path).file?
    rescue Errno::ENOENT
      false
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

    # For a format that is not read front to back. Anything but a whole file on disk is first read into a String.
    def seeking(source)
      reading(source) { |io| yield binary(io).is_a?(File) && io.stat.file? && io.pos.zero? ? io : io.read }
    end

    def creatable_path(target)
      raise ArgumentError, "create_npy needs a path, not a #{target.class}" if stream?(target, :write)

      path = File.path(target)
      special_file?(path) ? raise(ArgumentError, "cannot map #{path}, as it is not a regular file") : path
    end

    def mappable_path(source)
      raise ArgumentError, "mmap: needs a path, not a #{source.class}" if stream?(source, :read)

      path = File.path(source)
      raise ArgumentError, "cannot map #{path}, as it is not a regular file" unless File.stat(path).file?

      path
    end
  end
  private_constant :Streams
end
