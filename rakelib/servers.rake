# frozen_string_literal: true

namespace :test do
  desc "Run the examples under Puma and on Sidekiq, which `bin/setup --servers` installs"
  task servers: :compile do
    loader = 'Dir.glob("test/servers/*_cases.rb") { |file| require File.expand_path(file) }'
    ruby "-w", "-Ilib", "-e", loader, verbose: false
  end
end
