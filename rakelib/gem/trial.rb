# frozen_string_literal: true

require "fileutils"
require "tmpdir"
require_relative "../../ext/rumo/cargo"

module RumoBuild
  # Installs a platform gem for one Ruby, into a temporary folder and with no program on the PATH, and tries it there.
  class Trial
    MOST_SECONDS = 10
    # What the tests read besides the gem's own files.
    TEST_MATERIAL = %w[Rakefile Cargo.toml bench drivers ext fft linalg rakelib src test tests].freeze

    def self.open(gem, ruby)
      raise Error, "#{gem} has not been built" unless File.exist?(gem)

      Dir.mktmpdir("rumo") { |home| yield new(ruby, home).tap { |trial| trial.install(gem) } }
    end

    def initialize(ruby, home)
      @ruby = ruby
      @home = home
    end

    def install(gem)
      started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      run_bare("-rrubygems/gem_runner", "-e", "Gem::GemRunner.new.run(ARGV)", "--",
               "install", "--norc", "--local", "--no-document", "--install-dir", @home, gem)
      seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
      warn "#{@ruby} installed it in #{seconds.round(1)} s"
      raise Error, "The install may take only #{MOST_SECONDS} s" if seconds > MOST_SECONDS
    end

    def smoke_test
      run_bare(File.join(Cargo::ROOT, "test", "packaging", "smoke.rb"))
      run_bare(File.join(installed, "examples", "nearest_centroid.rb"))
    end

    # The tests find `lib` beside them, so they are copied into the installed gem.
    def quick_tests
      FileUtils.cp_r(TEST_MATERIAL.map { |name| File.join(Cargo::ROOT, name) }, installed)
      system(@ruby, "-rrake", "-e", "Rake.application.run", "test:built", chdir: installed, exception: true)
    end

    private

    def installed = Dir.glob(File.join(@home, "gems", "rumo-*")).fetch(0)

    def run_bare(*arguments)
      env = { "PATH" => "", "GEM_HOME" => @home, "GEM_PATH" => @home, "RUBYOPT" => nil, "RUBYLIB" => nil }
      system(env, @ruby, *arguments, chdir: @home, exception: true)
    end
  end
end
