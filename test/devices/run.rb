# frozen_string_literal: true

# Runs the tests of a device, each share of their tables in a process of its own.
#
#   ruby -Ilib test/devices/run.rb [SHARES]
#
# `RUMO_TEST_DEVICE` names the device, and `RUMO_TEST_CASES` the files. SHARES is how many of the 17 to run.

require "etc"
require "open3"
require "rumo"

$stdout.sync = true

begin
  device = Rumo.device_info(ENV.fetch("RUMO_TEST_DEVICE", "gpu"))
rescue RuntimeError => e
  ENV.key?("RUMO_TEST_DEVICE") ? abort(e.message) : puts("Skipped the tests of devices, since #{e.message}.")
  exit
end
puts "Testing #{device[:name]} (#{device[:model]})"

# These have no tables, and run once.
whole, shared = Dir.glob(ENV.fetch("RUMO_TEST_CASES", "*_cases.rb"), base: __dir__)
                   .partition { |file| file.match?(/kernel_kinds|placement|process/) }
jobs = Queue.new([*Array.new(Integer(ARGV.fetch(0, 1))) { |share| [share, shared] }, [0, whole]]).close

# PoCL would otherwise compile each kernel twice.
env = { "POCL_WORK_GROUP_SPECIALIZATION" => "0" }
ruby = [ENV.fetch("RUBY") { RbConfig.ruby }, "-w", "-I#{File.expand_path("../../lib", __dir__)}"]
run = lambda do |share, files|
  requires = files.map { |file| "-r#{File.join(__dir__, file)}" }
  output, status = Open3.capture2e({ **env, "RUMO_TEST_SHARE" => share.to_s }, *ruby, *requires, "-e", "")
  puts output.lines.grep_v(/\A(Run options|# Running|[.FES]*$)/).join
  status.success?
end

workers = Array.new(Etc.nprocessors) do
  Thread.new { Enumerator.produce { jobs.pop }.lazy.take_while(&:itself).map { |job| run.call(*job) }.to_a }
end
exit workers.flat_map(&:value).all?
