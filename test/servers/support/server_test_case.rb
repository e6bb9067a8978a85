# frozen_string_literal: true

require "fileutils"
require "tmpdir"
require_relative "../../test_helper"
require_relative "child"

# The base of tests that start servers. Each has a folder of its own, and leaves no process behind.
class ServerTestCase < RumoTest
  ROOT = File.expand_path("../../..", __dir__)

  # Only a hang should reach this, however busy the machine is.
  DEADLINE_SECONDS = 180

  def setup
    @folder = File.realpath(Dir.mktmpdir("rumo"))
    @children = {}
  end

  def teardown
    @children.each_value(&:destroy)
    @children.each { |name, child| warn "", "Output of #{name}:", child.output.lines.last(40) } unless passed?
    FileUtils.remove_entry(@folder)
  end

  private

  def path(name) = File.join(@folder, name)

  # The servers are not in the Gemfile, so they run outside any bundle.
  def start(name, *command, env: {})
    inherited = defined?(Bundler) ? ENV.to_h.transform_values { nil }.merge(Bundler.unbundled_env) : {}
    settings = { **inherited, "RUBYLIB" => File.join(ROOT, "lib"), "RUMO_STRICT" => "1", **env }
    @children[name] = Child.new(settings, command, log: path("#{name}.log"), chdir: ROOT)
  rescue Errno::ENOENT
    flunk "#{command.first} is not installed. Run `bin/setup --servers`."
  end

  # The block's first true value. It fails at once if a child that is `needed` has ended.
  def wait_for(event, needed: [])
    deadline = Process.clock_gettime(Process::CLOCK_MONOTONIC) + DEADLINE_SECONDS
    until (result = yield)
      flunk "A server ended before #{event}" if needed.any?(&:status)
      flunk "Gave up waiting for #{event}" if Process.clock_gettime(Process::CLOCK_MONOTONIC) > deadline
      sleep 0.05
    end
    result
  end

  def status_of(child) = wait_for("a program's end") { child.status }
end
