# frozen_string_literal: true

require "json"
require "open3"
require_relative "measurement"

module Bench
  # Something that runs jobs, in a process of its own. A worker reads its orders as JSON and answers a line a job.
  class Library
    # How many elements of a result are compared one by one.
    PROBES = 500

    attr_reader :name

    def self.rumo(name = "Rumo", settings = {})
      new(name, :ruby, [{ "RUMO_FUSION" => "1", **settings }, *ruby_worker("Rumo", File.join(__dir__, "../lib"))])
    end

    # Numo is not in the bundle, so its process runs outside it.
    def self.numo
      unbundled = { "RUBYOPT" => nil, "BUNDLER_SETUP" => nil }
      new("Numo", :ruby, [unbundled, *ruby_worker("Numo", *ENV.fetch("NUMO_LIB", nil))])
    end

    # These variables would hold OpenBLAS to kernels for an older processor.
    def self.numpy
      unpinned = { "OPENBLAS_CORETYPE" => nil, "OPENBLAS_L2_SIZE" => nil }
      new("NumPy", :python, [unpinned, ENV.fetch("PYTHON", "python3"), File.join(__dir__, "workers/worker.py")])
    end

    def self.ruby_worker(name, *folders)
      load_path = folders.map { |folder| "-I#{File.expand_path(folder)}" }
      [RbConfig.ruby, *load_path, File.join(__dir__, "workers/worker.rb"), name]
    end
    private_class_method :new, :ruby_worker

    def initialize(name, language, command)
      @name = name
      @language = language
      @command = command
    end

    # Nil if the library is not installed.
    def version
      @version ||= ask({ jobs: [], live_objects: 0 }).first.dig(0, "version")
    rescue Errno::ENOENT
      nil
    end

    def numo? = name == "Numo"

    # A Measurement for each of the jobs that this library has code for. The `conditions` are a suite's timing and a
    # group's surroundings.
    def measure(jobs, inputs, **conditions)
      jobs = jobs.select { |job| job[@language] && (job.numo || !numo?) }
      orders = jobs.map { |job| order_for(job, inputs) }
      (_greeting, *answers), complaints = ask({ jobs: orders, folder: inputs.folder, probes: PROBES, **conditions })
      jobs.zip(answers).to_h do |job, answer|
        [job, Measurement.new(answer || { "error" => "the process ended: #{complaints.lines.first}" })]
      end
    end

    private

    def order_for(job, inputs)
      code = job[@language]
      setup = job.setup&.fetch(@language).to_s
      { code:, setup:, inputs: inputs.used_by("#{setup} #{code}") }
    end

    def ask(orders)
      output, complaints, = Open3.capture3(*@command, stdin_data: JSON.generate(orders))
      [output.lines.map { |line| JSON.parse(line, allow_nan: true) }, complaints]
    end
  end
end
