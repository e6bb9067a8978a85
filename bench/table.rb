# frozen_string_literal: true

module Bench
  # A comparison in Markdown, padded so that it also reads well in a terminal.
  class Table
    UNITS = { "s" => 1.0, "ms" => 1e-3, "µs" => 1e-6, "ns" => 1e-9 }.freeze
    NOTHING = "–"

    # A heading, what gives the cell of a job, and the cell of the last row.
    Column = Struct.new(:heading, :cell, :summary)

    def self.ratio(ratio) = if ratio
                              format(ratio < 10 ? "%.2f×" : "%.1f×", ratio)
                            else
                              NOTHING
                            end

    def initialize(comparison)
      @comparison = comparison
      @group = comparison.group
    end

    def to_s
      texts = columns.map { |column| cells_of(column) }
      widths = texts.map { |cells| cells.map(&:size).max }
      rule = widths.each_with_index.map { |width, index| ("-" * (width - 1)) + (index.zero? ? "-" : ":") }
      lines = texts.transpose.insert(1, rule).map { |cells| line(cells, widths) }
      ["## #{@group.title}", "", @group.description, "", *lines].join("\n")
    end

    private

    def libraries = @comparison.libraries

    def columns
      [Column.new("Job", :title, "Geometric mean"), *times, *speed_ups, *cpu_times,
       *(cpu_ratios if @comparison.one_thread), *(peaks if @group.against_itself?)]
    end

    def cells_of(column) = [column.heading, *@group.jobs.map(&column.cell), column.summary.to_s]

    def times = libraries.map { |library| Column.new(library.name, ->(job) { time(job, library) }) }

    def speed_ups
      @comparison.rivals.map do |rival|
        Column.new("#{rival.name} ÷ Rumo", ->(job) { Table.ratio(@comparison.speed_up(job, rival)) },
                   Table.ratio(@comparison.mean_speed_up(rival)))
      end
    end

    # Numo has one thread, so its two times are the same.
    def cpu_times
      libraries.reject(&:numo?).map do |library|
        Column.new("CPU, #{library.name}", ->(job) { duration(@comparison.measurement(job, library)&.cpu_seconds) })
      end
    end

    def cpu_ratios = [Column.new("CPU, Rumo ÷ One thread", ->(job) { Table.ratio(@comparison.cpu_ratio(job)) })]

    def peaks
      libraries.map do |library|
        Column.new("Peak, #{library.name}", ->(job) { megabytes(@comparison.measurement(job, library).peak_bytes) })
      end
    end

    def time(job, library)
      measurement = @comparison.measurement(job, library)
      return NOTHING unless measurement
      return "fails" if measurement.error

      "#{"≠ " if @comparison.differs?(job, library)}#{duration(measurement.seconds)}"
    end

    def duration(seconds)
      return NOTHING unless seconds

      unit, size = UNITS.find { |_unit, length| seconds >= length } || UNITS.to_a.last
      number = seconds / size
      decimals = [10, 100].count { |bound| number < bound }
      format("%.#{decimals}f #{unit}", number)
    end

    def megabytes(bytes) = bytes ? "#{(bytes / 1e6).round} MB" : NOTHING

    def line(cells, widths)
      padded = cells.zip(widths).each_with_index.map do |(cell, width), index|
        index.zero? ? cell.ljust(width) : cell.rjust(width)
      end
      "| #{padded.join(" | ")} |"
    end
  end
end
