# frozen_string_literal: true

# Times jobs in Rumo or Numo, whichever its argument names. worker.py does the same for NumPy.

require "json"

module Bench
  # Carries out the orders that a Library gives.
  class Worker
    FLOAT_BYTES = { "HFloat" => 2, "BFloat" => 2, "SFloat" => 4, "DFloat" => 8 }.freeze

    def initialize(library, orders)
      @library = library
      @orders = orders
      @application = Array.new(orders[:live_objects]) { |number| "record #{number}" }
      # Objects are old, as those of an application are, once they have survived three collections.
      3.times { GC.start } if @application.any?
    end

    def run
      reply(version: @library.name == "Rumo" ? Rumo::VERSION : numo_version)
      @orders[:jobs].each do |job|
        reply(Dir.chdir(@orders[:folder]) { measure(job) })
      rescue StandardError => e
        reply(error: "#{e.class}: #{e.message.lines.first.chomp}")
      end
    end

    private

    def reply(answer) = $stdout.puts(JSON.generate(answer, allow_nan: true)).then { $stdout.flush }

    def numo_version
      "#{Numo::NArray.const_defined?(:ALTERNATIVE) ? "numo-narray-alt" : "numo-narray"} #{Numo::NArray::VERSION}"
    end

    def measure(job)
      repeat = compile(job)
      digests = [repeat.call(1)].flatten.flat_map { |part| digest(@library::NArray.cast(part)) }
      GC.start
      { **median_round(repeat), peak_bytes:, digests: }
    end

    # A lambda that runs the job a number of times. The loop is around the code itself, so that it costs little.
    def compile(job)
      finish = "result.compute if NArray === result" if @library::NArray.method_defined?(:compute)
      source = <<~RUBY
        lambda do |#{job[:inputs].map { |input| input[:name] }.join(", ")}|
          #{job[:setup]}
          ->(calls) { (result = (#{job[:code]}); #{finish}) while (calls -= 1) >= 0; result }
        end
      RUBY
      Module.new.include(@library).module_eval(source).call(*job[:inputs].map { |input| read_input(**input) })
    end

    # An array over a String is copied, so that it has memory of its own as any other does.
    def read_input(name:, type:, shape:) = @library.const_get(type).from_binary(File.binread(name), shape).dup

    def median_round(repeat)
      deadline = now + @orders[:patience]
      _warm_up = time_round(repeat)
      rounds = [time_round(repeat)]
      rounds << time_round(repeat) while rounds.size < @orders[:rounds] && now < deadline
      rounds.sort_by { |round| round[:seconds] }[rounds.size / 2]
    end

    def time_round(repeat)
      cpu_before = cpu_time
      calls, seconds = @orders[:pause] ? call_with_pauses(repeat) : call_in_batches(repeat)
      { seconds: seconds / calls, cpu_seconds: (cpu_time - cpu_before) / calls }
    end

    # The batches grow, so that a quick job seldom waits for the clock.
    def call_in_batches(repeat)
      started = now
      calls = 0
      until now - started >= @orders[:round]
        batch = (calls / 4) + 1
        repeat.call(batch)
        calls += batch
      end
      [calls, now - started]
    end

    def call_with_pauses(repeat)
      deadline = now + @orders[:round]
      times = []
      while now < deadline
        sleep @orders[:pause]
        started = now
        repeat.call(1)
        times << (now - started)
      end
      [times.size, times.sum]
    end

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def cpu_time = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

    def digest(array)
      return digest(array.real) + digest(array.imag) if array.respond_to?(:set_imag)

      values = @library::DFloat.cast(array).reshape(array.size)
      [{ shape: array.shape, probes: probes(values, @orders[:probes]), magnitude: values.abs.sum,
         float_bytes: FLOAT_BYTES.fetch(array.class.name[/\w+\z/], 0) }]
    end

    def probes(values, count) = Array.new(count) { |index| values[index * (values.size - 1) / (count - 1)] }

    # Known on Linux only.
    def peak_bytes
      File.read("/proc/self/status")[/^VmHWM:\s*(\d+)/, 1].to_i * 1024 if File.exist?("/proc/self/status")
    end
  end
end

require ARGV.first == "Rumo" ? "rumo" : "numo/narray"
Bench::Worker.new(Object.const_get(ARGV.first), JSON.parse($stdin.read, symbolize_names: true)).run
