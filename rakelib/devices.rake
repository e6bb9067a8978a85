# frozen_string_literal: true

require "open3"
require "tmpdir"
require_relative "cargo"

runner = [RbConfig.ruby, "-Ilib", "test/devices/run.rb"]
kinds = { "RUMO_TEST_DEVICE" => "opencl", "RUMO_TEST_CASES" => "kernel_kinds_cases.rb" }

# Oclgrind reports a fault and goes on, so its output is what tells.
simulate = lambda do |env|
  library = Dir["/usr/lib/**/oclgrind/liboclgrind-rt.so"].first or abort "Oclgrind is not installed"
  settings = { "OPENCL_DYLIB_PATH" => library, "OCLGRIND_DATA_RACES" => "1", "OCLGRIND_MAX_ERRORS" => "5" }
  Dir.mktmpdir { |cache| Open3.capture2e({ **kinds, **settings, **env, "RUMO_KERNEL_CACHE" => cache }, *runner, "0") }
end
faults = /data race|Invalid (read|write)|Work-group divergence|Oclgrind - OpenCL runtime error|FATAL/

namespace :test do
  desc "Compare a GPU, or else any OpenCL device, with the CPU (RUMO_TEST_DEVICE=name, SHARES=1 to 17 of the cases)"
  task devices: :compile do
    sh(*runner, ENV.fetch("SHARES", "1"), verbose: false)
  end

  desc "Run each kind of kernel under Oclgrind, which finds races and overruns"
  task oclgrind: :compile do
    output, status = simulate.call({})
    puts output
    abort "Oclgrind found a fault" if !status.success? || output.match?(faults)

    # Barriers that order no memory are a race, which shows that the check can fail.
    planted, = simulate.call("OCLGRIND_BUILD_OPTIONS" => "-DCLK_LOCAL_MEM_FENCE=0")
    abort "Oclgrind missed a planted race" unless planted.include?("data race")
    puts "Oclgrind found the planted race, and none without it"
  end

  desc "Compile the CUDA form of the kernels in RUMO_KERNEL_CACHE, with the NVRTC on the library path"
  task :nvrtc do
    # `cargo run` takes only one package, and would compile its crates again with other features.
    CARGO.run("build", "--release", "--quiet", "--workspace", "--example", "compile_cached")
    sh File.join(CARGO.target, "release/examples/compile_cached"), ENV.fetch("RUMO_KERNEL_CACHE"), verbose: false
  end
end
