# frozen_string_literal: true

# Loads Rumo under the name of a library that it stands in for.
#
# This is not inside `Rumo`, because a class keeps the name of the module it is born in, and so that
# module has to be made under the other name before anything mentions `Rumo`.
module RumoFrontDoor
  # Makes `name` mean Rumo, and keeps `require` from loading any of the `features` it replaces.
  def self.open(name, features)
    refuse_original(name)
    if Object.const_defined?(:Rumo)
      Object.const_set(name, Rumo) unless Object.const_defined?(name)
    else
      Object.const_set(:Rumo, Object.const_defined?(name) ? Object.const_get(name) : Object.const_set(name, Module.new))
    end
    require_relative "../rumo"
    $LOADED_FEATURES.concat(features.map { |feature| "#{feature}.rb" })
  end

  def self.refuse_original(name)
    return unless Object.const_defined?(name) && Object.const_get(name).const_defined?(:NArray, false)
    return if Object.const_defined?(:Rumo) && Object.const_get(name)::NArray.equal?(Rumo::NArray)

    raise LoadError, "#{name} is already loaded, so Rumo cannot take its place. Require \"rumo/#{name.downcase}\" " \
                     "first (put rumo first in the Gemfile), or require \"rumo\" to use both side by side."
  end
  private_class_method :refuse_original
end
