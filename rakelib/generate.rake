# frozen_string_literal: true

desc "Write the RBS signatures and the API reference from the generator's tables"
task :generate do
  require_relative "../ext/rumo/gen/outputs"
  RumoGenerator::Outputs.new.write.each { |path| puts "updated #{path}" }
end
