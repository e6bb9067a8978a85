# frozen_string_literal: true

require "fileutils"
require_relative "conda"

module RumoBuild
  # Builds for one Linux platform on an x86-64 machine, against an old glibc so that the libraries load anywhere.
  #
  # The headers come from this machine's Rubies, for Arm too. Both platforms are LP64 and little-endian, and the
  # libraries link to no Ruby, so no Ruby of the other processor is needed.
  class LinuxToolchain
    GLIBC = "2.28"
    HOST = "x86_64"
    PROCESSORS = { "x86_64-linux" => HOST, "aarch64-linux" => "aarch64" }.freeze
    PACKAGES = %W[
      rust=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0 rust-std-aarch64-apple-darwin=1.94.0 patchelf
      gcc_impl_linux-64=14.3 gcc_impl_linux-aarch64=14.3 sysroot_linux-64=#{GLIBC} sysroot_linux-aarch64=#{GLIBC}
    ].freeze
    SYSTEM_LIBRARY = /\A(ld-linux-[\w-]+|lib(c|m|dl|rt|util|pthread|gcc_s))\.so\.\d+\z/

    # `checkout` is the build of `rake compile`, which already has all but the binding for this machine's platform.
    def initialize(platform, checkout)
      @processor = PROCESSORS.fetch(platform) do
        raise Error, "#{platform} is not cross-built. Choose from: #{PROCESSORS.keys.join(", ")}"
      end
      @checkout = checkout
      @prefix = Conda.prefix("cross", PACKAGES)
    end

    def triple = triple_of(@processor)

    # Every Ruby shares one target folder, so that a change of Ruby compiles only the binding again.
    def cargo(env = {}) = cross? ? cross_cargo(env) : host_cargo(env)

    # Leaves the libraries for one version of Ruby in `folder`.
    def compile(version, folder)
      sysroot = File.join(@prefix, "#{@processor}-conda-linux-gnu", "sysroot")
      builder = cargo("RUBY" => Conda.ruby(version),
                      "BINDGEN_EXTRA_CLANG_ARGS" => "--sysroot=#{sysroot} #{Cargo::CLANG_ARGUMENTS}")
      builder.run("build", "--release", "--workspace", "--locked", *(["--target", triple] if cross?))
      builder.install_libraries(cross? ? "#{triple}/release" : "release", folder)
      Dir.glob("#{folder}/*.so") { |library| finish(library) }
    end

    private

    def cross? = @processor != HOST

    def triple_of(processor) = "#{processor}-unknown-linux-gnu"

    def tool(name, processor = @processor) = File.join(@prefix, "bin", "#{processor}-conda-linux-gnu-#{name}")

    # Only linking ties code to a glibc. Cargo would compile every crate again if it were told of another linker, so
    # that linker is found on the PATH, as `cc`.
    def host_cargo(env)
      folder = File.join(@checkout.target, "old-glibc")
      FileUtils.mkdir_p(folder)
      FileUtils.ln_sf(tool("gcc"), File.join(folder, "cc"))
      path = [folder, File.dirname(Cargo.executable), ENV.fetch("PATH")].join(File::PATH_SEPARATOR)
      Cargo.new(@checkout.target, env: { "PATH" => path, "CC" => tool("gcc"), **env })
    end

    # The host's linker is named too, for build scripts and macros.
    def cross_cargo(env)
      compilers = [HOST, @processor].each_with_object({}) do |processor, names|
        name = triple_of(processor).tr("-", "_")
        names["CC_#{name}"] = names["CARGO_TARGET_#{name.upcase}_LINKER"] = tool("gcc", processor)
      end
      target = File.join(File.dirname(@checkout.target), "native")
      Cargo.new(target, executable: File.join(@prefix, "bin", "cargo"), env: { **compilers, **env })
    end

    def finish(library)
      system(tool("strip"), "--strip-unneeded", library, exception: true)
      # This linker records its own folder as a place to search for libraries.
      system(File.join(@prefix, "bin", "patchelf"), "--remove-rpath", library, exception: true)
      check_needs(library, IO.popen([tool("objdump"), "--private-headers", library], &:read))
    end

    def check_needs(library, headers)
      glibc = headers.scan(/\bGLIBC_([\d.]+)/).flatten.map { |version| Gem::Version.new(version) }.max
      raise Error, "#{library} needs glibc #{glibc}, not #{GLIBC} or older" if glibc > Gem::Version.new(GLIBC)

      others = headers.scan(/^\s*NEEDED\s+(\S+)/).flatten.grep_v(SYSTEM_LIBRARY)
      raise Error, "#{library} needs #{others.join(", ")}, which a system may lack" if others.any?

      warn "#{library} needs glibc #{glibc}"
    end
  end
end
