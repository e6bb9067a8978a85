# frozen_string_literal: true

module Rumo
  # Writes a file so that its path leads at every moment to the old contents or to all of the new.
  class Replacement
    # These name a stream that is already open, even when that leads to a regular file.
    OPEN_STREAMS = %r{\A/(dev/(stdout|stderr|fd/\d+)|proc/\w+/fd/\d+)\z}

    # Yields the IO to write to. A device or a pipe cannot be replaced, and is written directly.
    def self.write(path, &)
      is_stream = OPEN_STREAMS.match?(path.b) || (File.exist?(path) && !File.file?(path))
      is_stream ? File.open(path, "ab", &) : new(path).write(&)
    end

    def initialize(path)
      # A symbolic link stays, and the file that it leads to is replaced.
      @path = File.realdirpath(path)
      @old = File.stat(@path) if File.exist?(@path)
      raise Errno::EACCES, path if @old && !File.writable?(@path)

      @draft = File.join(File.dirname(@path), ".rumo-#{Random.urandom(8).unpack1("H*")}.tmp")
    end

    def write
      file = create_draft
      yield file
      copy_permissions(file) if @old
      file.fsync
      file.close
      File.rename(@draft, @path)
    ensure
      discard_draft(file)
    end

    private

    # The draft of an existing file stays private until it has that file's permissions.
    def create_draft
      File.new(@draft, "wbx", @old ? 0o600 : 0o666).tap { |file| file.sync = true }
    rescue SystemCallError => e
      raise SystemCallError.new("cannot write in the folder of #{@path}", e.errno)
    end

    def copy_permissions(file)
      [[nil, @old.gid], [@old.uid, nil]].each do |owner, group|
        file.chown(owner, group)
      rescue Errno::EPERM, Errno::EINVAL, Errno::ENOTSUP
        next # Only the superuser may give a file away.
      end
      file.chmod(@old.mode) unless file.stat.mode == @old.mode
    end

    def discard_draft(file)
      File.unlink(@draft)
    rescue SystemCallError
      nil # It has been renamed, or was never made.
    ensure
      file&.close
    end
  end
  private_constant :Replacement
end
