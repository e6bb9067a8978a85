# frozen_string_literal: true

module RumoGenerator
  # A run of rows under one heading. `defaults` holds the columns that they share.
  Section = Struct.new(:title, :doc, :defaults, :operations)

  # One file of the table of operations, and one page of the reference. The file is evaluated inside its
  # Topic, so `topic`, `section` and `op` are its whole vocabulary.
  class Topic
    attr_reader :slug, :title, :doc, :sections

    def initialize(path)
      @path = path
      @slug = File.basename(path, ".rb")
      @sections = []
      instance_eval(File.read(path, encoding: "UTF-8"), path)
      raise TableError, "#{path}: start the file with `topic`" unless title
    end

    def operations = sections.flat_map(&:operations)

    private

    def topic(title, doc)
      @title = title
      @doc = doc
    end

    # Starts a section, which lasts until the next one.
    def section(title, doc = nil, **defaults)
      sections << Section.new(title, doc, defaults, [])
    end

    def op(name, **columns)
      current = sections.last or raise TableError, "a `section` must come first"
      current.operations << Operation.new(name, current.defaults.merge(columns))
    rescue TableError => e
      raise TableError, "#{@path}: #{name}: #{e.message}"
    end
  end
end
