# frozen_string_literal: true

module Bench
  # A comparison in Markdown, padded so that it also reads well in a terminal.
  class Table
    UNITS = { "s" => 1.0, "ms" => 1e-3, "µs" => 1e-6, "ns" => 1e-9 }.freeze
    NOTHING = "–"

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
      rows = [header, *@group.jobs.map { |job| row(job) }, footer]
      widths = rows.transpose.map { |column| column.map(&:size).max }
      rule = widths.each_with_index.map { |width, index| ("-" * (width - 1)) + (index.zero? ? "-" : ":") }
      lines = rows.insert(1, rule).map { |cells| line(cells, widths) }
      ["## #{@group.name.capitalize}", "", @group.description, "", *lines].join("\n")
    end

    private

    def libraries = @comparison.libraries

    def weighed = @group.against_itself? ? libraries : []

    def header
      ["Job", *libraries.map(&:name), *@comparison.rivals.map { |rival| "#{rival.name} ÷ Rumo" },
       *weighed.map { |library| "Peak, #{library.name}" }]
    end

    def row(job)
      [job.title, *libraries.map { |library| time(job, library) },
       *@comparison.rivals.map { |rival| Table.ratio(@comparison.speed_up(job, rival)) },
       *weighed.map { |library| megabytes(@comparison.measurement(job, library).peak_bytes) }]
    end

    def footer
      means = @comparison.rivals.map { |rival| Table.ratio(@comparison.mean_speed_up(rival)) }
      ["Geometric mean", *[""] * libraries.size, *means, *[""] * weighed.size]
    end

    def time(job, library)
      measurement = @comparison.measurement(job, library)
      return NOTHING unless measurement
      return "fails" if measurement.error

      "#{"≠ " if @comparison.differs?(job, library)}#{duration(measurement.seconds)}"
    end

    def duration(seconds)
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
