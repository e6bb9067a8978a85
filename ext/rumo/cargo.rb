# frozen_string_literal: true

require "fileutils"
require "open3"
require "rbconfig"
require "tmpdir"

module RumoBuild
  # A failed or impossible build. The message says what to do about it.
  class Error < StandardError; end

  # Runs cargo on the workspace for the running Ruby. Both `gem install` and Rake build through this class.
  class Cargo
    ROOT = File.expand_path("../..", __dir__)
    RUBY_FOLDER = RUBY_VERSION[/\A\d+\.\d+/]
    RUST_VERSION = File.read(File.join(ROOT, "Cargo.toml"))[/^rust-version = "(.+)"/, 1]
    # libclang 14 cannot parse the checked-arithmetic header of recent Rubies. No binding needs it, and defining its
    # include guard skips it.
    CLANG_ARGUMENTS = "-DRBIMPL_STDCKDINT_H"

    INSTALL_RUST = "Install Rust #{RUST_VERSION} or later from https://rustup.rs, then try again.".freeze
    INSTALL_LIBCLANG = <<~TEXT
      Rumo needs libclang to read Ruby's headers. Install it, then try again:
        Debian, Ubuntu:  apt-get install libclang-dev
        Fedora:          dnf install clang-devel
        macOS:           xcode-select --install
      If it is in an unusual place, set LIBCLANG_PATH to its folder.
    TEXT

    class << self
      # The path of a cargo that is recent enough.
      def executable
        found = candidates.select { |path| File.file?(path) && File.executable?(path) }
        raise Error, "Rumo is written in Rust, and cargo was not found. #{INSTALL_RUST}" if found.empty?

        found.find { |path| recent?(path) } or raise Error, "#{found.first} is too old or broken. #{INSTALL_RUST}"
      end

      # What `gem install` does: builds the locked versions, installs the libraries and keeps nothing else, unless
      # RUMO_BUILD_DIR names a folder to build in.
      def install_gem(lib)
        kept = ENV.fetch("RUMO_BUILD_DIR", "")
        return new(kept).compile(lib, "--locked") unless kept.empty?

        Dir.mktmpdir("target", Dir.pwd) { |target| new(target).compile(lib, "--locked") }
      end

      private

      def recent?(cargo)
        version = Open3.capture2e(cargo, "--version").first[/^cargo (\d+\.\d+\.\d+)/, 1]
        !version.nil? && Gem::Version.new(version) >= Gem::Version.new(RUST_VERSION)
      end

      # rustup's folder is tried as well, since it joins PATH only in the next shell.
      def candidates
        rustup = File.join(ENV.fetch("CARGO_HOME") { File.join(ENV.fetch("HOME", "/"), ".cargo") }, "bin")
        folders = [*ENV.fetch("PATH", "").split(File::PATH_SEPARATOR), rustup]
        [*ENV.fetch("CARGO", nil), *folders.map { |folder| File.join(folder, "cargo") }]
      end
    end

    attr_reader :target

    # `executable` and `env` choose another toolchain or another Ruby than this machine's own.
    def initialize(target, executable: nil, env: {})
      @target = File.expand_path(target)
      @executable = executable
      @env = env
    end

    # Builds every library of the workspace, and installs them under the load path folder `lib`.
    def compile(lib, *flags, profile: "release")
      run("build", "--profile", profile, "--workspace", *flags)
      install_libraries(profile, File.join(lib, "rumo", RUBY_FOLDER))
    end

    # Copies the libraries from `output`, a folder within the target, under the names that Ruby requires.
    def install_libraries(output, folder)
      libraries = Dir.glob("#{output}/librumo*.{so,dylib}", base: @target)
      raise Error, "cargo left no library in #{@target}/#{output}" if libraries.empty?

      libraries.each { |library| install(File.join(@target, library), File.join(folder, installed_name(library))) }
    end

    # What a command that only asks a question prints.
    def read(*arguments)
      output, status = Open3.capture2(environment, cargo, *arguments, chdir: ROOT, binmode: true)
      raise Error, "`cargo #{arguments.join(" ")}` failed" unless status.success?

      output.force_encoding(Encoding::UTF_8)
    end

    def run(*arguments, env: {})
      log = String.new
      status = Open3.popen2e(environment.merge(env), cargo, *arguments, chdir: ROOT) do |_input, output, process|
        output.binmode.each_line do |line|
          $stderr.print line
          log << line
        end
        process.value
      end
      return if status.success?

      raise Error, log.include?("Unable to find libclang") ? INSTALL_LIBCLANG : "`cargo #{arguments.join(" ")}` failed"
    end

    private

    def cargo = @executable || self.class.executable

    def environment
      {
        "BINDGEN_EXTRA_CLANG_ARGS" => [*ENV.fetch("BINDGEN_EXTRA_CLANG_ARGS", nil), CLANG_ARGUMENTS].join(" "),
        "CARGO_TARGET_DIR" => @target,
        "PATH" => path_with(File.dirname(cargo)),
        "RUBY" => RbConfig.ruby,
        **@env
      }
    end

    # Cargo looks for rustc on PATH, and must find the one that came with it.
    def path_with(folder)
      folders = ENV.fetch("PATH", "").split(File::PATH_SEPARATOR)
      (folders.include?(folder) ? folders : [folder, *folders]).join(File::PATH_SEPARATOR)
    end

    # librumo.so becomes rumo.so, and librumo_numo_abi.so becomes numo_abi.so.
    def installed_name(library)
      "#{File.basename(library, ".*").sub(/\Alib(rumo_)?/, "")}.#{RbConfig::CONFIG["DLEXT"]}"
    end

    # Renames into place, because overwriting a library crashes the processes that have it loaded.
    def install(source, destination)
      return if File.exist?(destination) && FileUtils.identical?(source, destination)

      staged = "#{destination}.#{Process.pid}"
      FileUtils.mkdir_p(File.dirname(destination))
      FileUtils.install(source, staged, mode: 0o755)
      File.rename(staged, destination)
    end
  end
end
