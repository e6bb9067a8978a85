# frozen_string_literal: true

# Loads Rumo under the name of a library that it stands in for.
#
# This is not inside `Rumo`, because a class keeps the name of the module it is born in, and so that
# module has to be made under the other name before anything mentions `Rumo`.
module RumoFrontDoor
  LINALG_FEATURES = %w[numo/linalg numo/linalg/alt numo/linalg/autoloader].freeze

  @namespaces = []

  class << self
    # Makes `name` mean Rumo, and keeps `require` from loading any of the `features` it replaces.
    def open(name, features)
      refuse_original(name)
      Object.const_set(:Rumo, existing(name) || Object.const_set(name, Module.new)) unless existing(:Rumo)
      require_relative "../rumo"
      withdraw_unused_linalg
      @namespaces << (existing(name) || Object.const_set(name, Rumo))
      share_constants
      features.each { |feature| provide(feature) }
      stand_in_for_linalg if linalg_of(Rumo).respond_to?(:solve) && !original_linalg
    end

    def refuse_original_linalg
      return unless (original = original_linalg)

      raise LoadError, "#{original} is already loaded, so Rumo's cannot take its place. Require \"rumo/linalg\" first."
    end

    # With no door open, Numo and its gems are left to load beside Rumo.
    def stand_in_for_linalg
      return if @namespaces.empty?

      share_constants
      LINALG_FEATURES.each { |feature| provide(feature) }
      require_relative "linear_algebra/lenient_solve"
    end

    private

    def existing(name)
      Object.const_get(name) if Object.const_defined?(name)
    end

    def refuse_original(name)
      return unless existing(name)&.const_defined?(:NArray, false)
      return if existing(:Rumo)&.const_defined?(:NArray, false) && existing(name)::NArray.equal?(Rumo::NArray)

      raise LoadError, "#{name} is already loaded, so Rumo cannot take its place. Require \"rumo/#{name.downcase}\" " \
                       "first (put rumo first in the Gemfile), or require \"rumo\" to use both side by side."
    end

    # The name may be another module's already, since a gemspec that loads its gem's version opens that module.
    def share_constants
      @namespaces.each do |namespace|
        (Rumo.constants - namespace.constants).each { |name| namespace.const_set(name, Rumo.const_get(name)) }
      end
    end

    # Programs change course when they see this constant, and the real gem may come to define it.
    def withdraw_unused_linalg
      Rumo.send(:remove_const, :Linalg) if Rumo.autoload?(:Linalg)
    end

    def linalg_of(namespace)
      namespace::Linalg if namespace.const_defined?(:Linalg, false) && !namespace.autoload?(:Linalg)
    end

    def original_linalg
      @namespaces.filter_map { |namespace| linalg_of(namespace) }.find { |found| found.const_defined?(:Lapack, false) }
    end

    # The full path is listed too, for `require_relative` and for caches of the load path such as Bootsnap's.
    def provide(feature)
      _kind, path = $LOAD_PATH.resolve_feature_path(feature)
      $LOADED_FEATURES.push("#{feature}.rb", *path)
    end
  end
end
