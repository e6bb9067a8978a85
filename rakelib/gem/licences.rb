# frozen_string_literal: true

require "json"

module RumoBuild
  # The licences of the crates that are compiled into one platform's libraries, as one text.
  class Licences
    FILE_NAME = /\A(licen[cs]e|copying|copyright|notice|unlicense)/i
    RULE = "=" * 79
    PREFACE = <<~TEXT
      Rumo's libraries contain the crates below, and Rust's standard library (MIT OR Apache-2.0, by the Rust Project
      Developers). The list comes first, and then each text that the crates ship, once. A crate that ships none is
      under the standard text of the licence that it names.
    TEXT

    def initialize(cargo, triple)
      @cargo = cargo
      @triple = triple
    end

    def to_s
      crates = linked_crates
      sections = texts_of(crates).map { |text, files| [RULE, *files, RULE, "", text].join("\n") }
      [PREFACE, *crates.map { |crate| entry(crate) }, *sections].join("\n")
    end

    private

    # Build scripts and macros leave no code of their own in the libraries. Rumo's crates have no source.
    def linked_crates
      tree = @cargo.read("tree", "--workspace", "--locked", "--target", @triple, "--edges", "normal,no-proc-macro",
                         "--prefix", "none")
      linked = tree.scan(/^(\S+) v(\S+)/)
      metadata = @cargo.read("metadata", "--format-version", "1", "--locked", "--filter-platform", @triple)
      crates = JSON.parse(metadata).fetch("packages").select { |crate| crate["source"] }
      crates.select { |crate| linked.include?(crate.values_at("name", "version")) }
    end

    def title(crate) = crate.values_at("name", "version").join(" ")

    def entry(crate)
      licence = crate["license"] or raise Error, "#{title(crate)} names no licence"
      details = [*crate["authors"], *crate["repository"]].map { |detail| "  #{detail}\n" }
      "#{title(crate)}: #{licence}\n#{details.join}"
    end

    # Each distinct text, with the files that hold it.
    def texts_of(crates)
      crates.each_with_object(Hash.new { |texts, text| texts[text] = [] }) do |crate, texts|
        folder = File.dirname(crate.fetch("manifest_path"))
        files_in(folder).each do |file|
          texts[File.read(File.join(folder, file), encoding: "UTF-8").scrub] << "#{title(crate)}: #{file}"
        end
      end
    end

    # A folder of licences counts with all that it holds.
    def files_in(folder)
      Dir.glob(["*", "*/*"], base: folder).grep(FILE_NAME).select { |file| File.file?(File.join(folder, file)) }
    end
  end
end
