# frozen_string_literal: true

require_relative "cargo"
require_relative "gem/licences"
require_relative "gem/linux_toolchain"
require_relative "gem/platform_gem"
require_relative "gem/trial"

local_gem = -> { RumoBuild::PlatformGem.new(RumoBuild::PlatformGem.local_platform) }

each_trial = lambda do |&block|
  rubies = ENV.fetch("RUBIES", nil)&.split&.map { |version| RumoBuild::Conda.ruby(version) } || [RbConfig.ruby]
  rubies.each { |ruby| RumoBuild::Trial.open(local_gem.call.path, ruby, &block) }
end

namespace :gem do
  desc "Build the source gem, into pkg/"
  task :source do
    spec = Gem::Specification.load("rumo.gemspec")
    mkdir_p "pkg", verbose: false
    Gem::Package.build(spec, false, false, File.join("pkg", spec.file_name))
  end

  desc "Build the gems for Linux with glibc, into pkg/ (PLATFORMS='x86_64-linux aarch64-linux')"
  task :native do
    platforms = ENV.fetch("PLATFORMS", nil)&.split || RumoBuild::LinuxToolchain::PROCESSORS.keys
    platforms.each do |platform|
      toolchain = RumoBuild::LinuxToolchain.new(platform, CARGO)
      package = RumoBuild::PlatformGem.new(platform)
      RumoBuild::PlatformGem::RUBIES.each { |version| toolchain.compile(version, package.folder_for(version)) }
      package.pack(RumoBuild::Licences.new(toolchain.cargo, toolchain.triple).to_s)
    end
  end
end

# Where nothing is cross-built, each Ruby compiles its own part.
namespace :gem do
  desc "Compile this Ruby's part of this platform's gem, with the machine's own toolchain (for macOS and musl)"
  task :compile do
    # One target folder for all Rubies, so that only the binding is compiled for each.
    cargo = RumoBuild::Cargo.new(File.join(ENV.fetch("CARGO_TARGET_DIR", "target"), "gem"))
    cargo.run("build", "--release", "--workspace", "--locked", env: { "CARGO_PROFILE_RELEASE_STRIP" => "symbols" })
    cargo.install_libraries("release", local_gem.call.folder_for(RumoBuild::Cargo::RUBY_FOLDER))
  end

  desc "Pack this platform's gem, into pkg/, once every Ruby has run gem:compile"
  task :pack do
    triple = CARGO.read("--version", "--verbose")[/^host: (\S+)/, 1]
    local_gem.call.pack(RumoBuild::Licences.new(CARGO, triple).to_s)
  end
end

namespace :gem do
  desc "Install this platform's gem with no compiler, and try it (RUBIES='3.1 4.0' takes those from conda-forge)"
  task :smoke do
    each_trial.call(&:smoke_test)
  end

  desc "Like gem:smoke, and then run the Ruby tests on the installed gem"
  task :test do
    each_trial.call do |trial|
      trial.smoke_test
      trial.quick_tests
    end
  end

  desc "Type-check the core for Apple's processors, on Linux"
  task :check_macos do
    cargo = RumoBuild::LinuxToolchain.new("aarch64-linux", CARGO).cargo
    cargo.run("check", "--release", "--locked", "--package", "rumo-core", "--target", "aarch64-apple-darwin")
  end
end
