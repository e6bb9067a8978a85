# frozen_string_literal: true

module Bench
  # One piece of work, in Ruby and in Python. `numo` says whether Numo has the methods for it, and
  # `setup` holds the code, for each language, that runs once before it.
  Job = Struct.new(:title, :ruby, :python, :numo, :setup)

  # The jobs in one file under jobs/. The file is evaluated inside its Group, and calls `about` and `job`.
  class Group
    # How many objects a large application keeps alive.
    APPLICATION_OBJECTS = 1_500_000

    # The `surroundings` of the jobs are the `live_objects` beside them, and the `pause` between calls, in seconds.
    attr_reader :name, :description, :jobs, :surroundings

    def initialize(name)
      @name = name
      @jobs = []
      @surroundings = { live_objects: 0, pause: nil }
      path = File.join(__dir__, "jobs", "#{name}.rb")
      instance_eval(File.read(path, encoding: "UTF-8"), path)
    end

    # Drops the jobs whose titles do not match, and gives nil if none is left.
    def matching(pattern)
      jobs.select! { |job| job.title.match?(pattern) }
      self if jobs.any?
    end

    def title = name.tr("_", " ").capitalize

    def pauses? = !surroundings[:pause].nil?

    # Whether Rumo is compared with itself, with fusion off, instead of with other libraries.
    def against_itself? = name == "fusion"

    private

    def about(description) = @description = description

    def inside_application = surroundings[:live_objects] = APPLICATION_OBJECTS

    def pause(seconds) = surroundings[:pause] = seconds

    def jobs_of(other) = jobs.concat(Group.new(other).jobs)

    def setup(ruby, python) = @setup = { ruby:, python: }

    def job(title, ruby, python = nil, numo: true) = jobs << Job.new(title, ruby, python, numo, @setup)
  end
end
