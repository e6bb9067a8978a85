# frozen_string_literal: true

require "shellwords"
require_relative "cargo"

notice = "Rumo is compiling its engine from Rust, which takes a while: five to ten minutes on two cores."

# RubyGems and Bundler show a build's output only if it fails, so the notice also goes straight to the terminal.
announce = lambda do
  puts notice
  File.open("/dev/tty", File::WRONLY) { |terminal| terminal.puts notice } unless $stdout.tty?
rescue SystemCallError
  # Without a terminal, the build's log has it.
end

# RubyGems runs this file to get a Makefile, whose `install` target runs it again with the folder to install into.
# Building and installing in one step lets cargo's large target folder be a temporary one.
begin
  if ARGV.first == "--install-into"
    RumoBuild::Cargo.install_gem(ARGV.fetch(1))
  else
    puts "Building with #{RumoBuild::Cargo.executable}"
    announce.call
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
