# frozen_string_literal: true

require "rbconfig"

module Rumo
  # Finds the compiled libraries. One that was built for another Ruby would load and then misbehave, so each
  # version of Ruby has a folder of its own.
  module Extension
    FOLDER = RUBY_VERSION[/\A\d+\.\d+/].freeze

    # Loads the library `name` from beside this file, where `rake compile` puts it, or else from the load path,
    # since RubyGems may keep compiled files apart from a gem's Ruby files.
    def self.require_library(name)
      file = File.join(FOLDER, "#{name}.#{RbConfig::CONFIG["DLEXT"]}")
      beside = File.join(__dir__, file)
      _kind, path = $LOAD_PATH.resolve_feature_path(File.exist?(beside) ? beside : File.join("rumo", file))
      return require path if path

      raise LoadError, "Rumo is not built for Ruby #{FOLDER} (rumo/#{file} is missing). " \
                       "Run `rake compile` in a checkout, or `gem pristine rumo` for an installed gem."
    end
  end
end

Rumo::Extension.require_library("rumo")
