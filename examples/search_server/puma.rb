# frozen_string_literal: true

# Puma's settings for the application in config.ru.

require "etc"

worker_count = 2

rackup File.expand_path("config.ru", __dir__)
bind "tcp://127.0.0.1:#{ENV.fetch("PORT", 9292)}"
workers worker_count
threads 4, 4
preload_app!

on_worker_boot do
  # Left alone, each worker would start a thread for every processor.
  Rumo.threads = [Etc.nprocessors / worker_count, 1].max unless ENV.key?("RUMO_THREADS")
  # Forked workers would otherwise all draw the same numbers from `rand`.
  Rumo::NArray.srand
end
