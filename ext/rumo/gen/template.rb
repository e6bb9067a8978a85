# frozen_string_literal: true

require "erb"

module RumoGenerator
  # Renders a file of templates/ with the methods of the including object in scope.
  module Template
    private

    def render(name)
      source = File.read(File.join(__dir__, "templates", "#{name}.erb"), encoding: "UTF-8")
      ERB.new(source, trim_mode: "-").result(binding)
    end
  end
end
