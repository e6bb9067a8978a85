# frozen_string_literal: true

require "shellwords"
require_relative "cargo"

# RubyGems runs this file to get a Makefile, whose `install` target runs it again with the folder to install into.
# Building and installing in one step lets cargo's large target folder be a temporary one.
begin
  if ARGV.first == "--install-into"
    RumoBuild::Cargo.install_gem(ARGV.fetch(1))
  else
    puts "Building with #{RumoBuild::Cargo.executable}"
    command = [RbConfig.ruby, File.expand_path(__FILE__), "--install-into"].shelljoin.gsub("$", "$$")
    File.write("Makefile", <<~MAKEFILE)
      sitearchdir = #{RbConfig::CONFIG["sitearchdir"]}

      .PHONY: all clean install

      all clean:

      install:
      \t#{command} "$(DESTDIR)$(sitearchdir)"
    MAKEFILE
  end
rescue RumoBuild::Error => e
  abort e.message
end
