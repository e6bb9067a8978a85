# frozen_string_literal: true

desc "Time Rumo beside NumPy and Numo (PYTHON=command, NUMO_LIB=folder, GROUP=suites or groups, ONLY=pattern)"
task bench: :compile do
  ruby "-Ilib", "bench/run.rb"
end
