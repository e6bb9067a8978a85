# frozen_string_literal: true

module Bench
  # One piece of work, in Ruby and in Python. `numo` says whether Numo has the methods for it.
  Job = Struct.new(:title, :ruby, :python, :numo)

  # The jobs in one file under jobs/. The file is evaluated inside its Group, and calls `about` and `job`.
  class Group
    NAMES = %w[arithmetic reductions indexing sorting products sizes expressions routines files fusion].freeze

    attr_reader :name, :description, :jobs

    def self.all = NAMES.map { |name| new(name) }

    def initialize(name)
      @name = name
      @jobs = []
      path = File.join(__dir__, "jobs", "#{name}.rb")
      instance_eval(File.read(path, encoding: "UTF-8"), path)
    end

    # Drops the jobs whose titles do not match, and gives nil if none is left.
    def matching(pattern)
      jobs.select! { |job| job.title.match?(pattern) }
      self if jobs.any?
    end

    # Whether Rumo is compared with itself, with fusion off, instead of with other libraries.
    def against_itself? = name == "fusion"

    private

    def about(description) = @description = description

    def job(title, ruby, python = nil, numo: true) = jobs << Job.new(title, ruby, python, numo)
  end
end
