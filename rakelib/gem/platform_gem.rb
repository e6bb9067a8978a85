# frozen_string_literal: true

require "fileutils"
require "rubygems/package"
require_relative "../../ext/rumo/cargo"

module RumoBuild
  # A gem that carries compiled libraries for every supported Ruby, in place of the Rust sources.
  class PlatformGem
    RUBIES = %w[3.1 3.2 3.3 3.4 4.0].freeze
    LIBRARIES = %w[rumo numo_abi].freeze
    LICENCES = "LICENSE-THIRD-PARTY.txt"
    MOST_BYTES = 40_000_000
    SHIPPED = %r{\A(LICENSE|README\.md|(docs|examples|lib|sig)/.*)\z}

    # The gem platform of the running Ruby, without the system's version.
    def self.local_platform
      local = Gem::Platform.local
      [local.cpu, local.os, *("musl" if RUBY_PLATFORM.include?("musl"))].join("-")
    end

    def initialize(platform)
      @platform = platform
      @stage = File.join(Cargo::ROOT, "tmp", "gems", platform)
      @source = Gem::Specification.load(File.join(Cargo::ROOT, "rumo.gemspec"))
    end

    def path = File.join(Cargo::ROOT, "pkg", "#{@source.full_name}-#{@platform}.gem")

    # Where the libraries for one version of Ruby wait to be packed.
    def folder_for(version) = File.join(@stage, "lib", "rumo", version)

    def pack(licences)
      shipped = @source.files.grep(SHIPPED)
      spec = specification([*shipped, *libraries, LICENCES])
      shipped.each { |file| stage(file) }
      File.write(File.join(@stage, LICENCES), licences)
      FileUtils.mkdir_p(File.dirname(path))
      Dir.chdir(@stage) { Gem::Package.build(spec, false, false, path) }
      check_size
    end

    private

    def libraries
      RUBIES.product(LIBRARIES).map do |version, name|
        found = Dir.glob("lib/rumo/#{version}/#{name}.{so,bundle}", base: @stage).first
        found or raise Error, "#{name} has not been compiled for Ruby #{version} on #{@platform}"
      end
    end

    def stage(file)
      destination = File.join(@stage, file)
      FileUtils.mkdir_p(File.dirname(destination))
      FileUtils.cp(File.join(Cargo::ROOT, file), destination)
    end

    def specification(files)
      @source.dup.tap do |spec|
        spec.platform = @platform
        spec.extensions = []
        spec.requirements = []
        spec.files = files
        # A later Ruby then gets the source gem.
        spec.required_ruby_version = [">= #{RUBIES.first}", "< #{RUBIES.last.succ}.dev"]
        # Earlier releases cannot tell musl from glibc.
        spec.required_rubygems_version = ">= 3.3.22" if @platform.end_with?("musl")
      end
    end

    def check_size
      bytes = File.size(path)
      raise Error, "#{path} has #{bytes} bytes, over the #{MOST_BYTES} that it may" if bytes > MOST_BYTES

      warn "#{path} takes #{(bytes / 1e6).round(1)} MB"
    end
  end
end
