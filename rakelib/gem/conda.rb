# frozen_string_literal: true

require_relative "../../ext/rumo/cargo"

module RumoBuild
  # Programs from conda-forge. Each set is installed once, by micromamba, into a folder of the user's cache.
  module Conda
    CACHE = File.join(ENV.fetch("XDG_CACHE_HOME") { File.join(Dir.home, ".cache") }, "rumo")

    class << self
      # The path of the interpreter of one minor version, such as "3.4".
      def ruby(version) = File.join(prefix("ruby-#{version}", ["ruby=#{version}"]), "bin", "ruby")

      # The folder that holds `packages`. It is made again when the list changes.
      def prefix(name, packages)
        folder = File.join(CACHE, name)
        receipt = File.join(folder, "rumo-packages.txt")
        return folder if File.exist?(receipt) && File.read(receipt).split == packages

        create(folder, packages)
        File.write(receipt, packages.join("\n"))
        folder
      end

      private

      def create(folder, packages)
        warn "Installing with micromamba, into #{folder}: #{packages.join(" ")}"
        options = ["--yes", "--quiet", "--prefix", folder, "--override-channels", "--channel", "conda-forge"]
        succeeded = system("micromamba", "create", *options, *packages)
        raise Error, "This task needs micromamba on PATH: see https://mamba.readthedocs.io" if succeeded.nil?
        raise Error, "micromamba could not install #{packages.join(" ")}" unless succeeded
      end
    end
  end
end
