# frozen_string_literal: true

# A program that a test has started, in a process group of its own, with its output in a file.
class Child
  attr_reader :pid

  def initialize(env, command, log:, chdir:)
    @log = log
    @pid = Process.spawn(env, *command, chdir:, pgroup: true, in: File::NULL, %i[out err] => [log, "w"])
  end

  def output = File.read(@log, encoding: "UTF-8").scrub

  def signal(name) = Process.kill(name, pid)

  # How it ended, or nil while it runs.
  def status = @status ||= Process.wait2(pid, Process::WNOHANG)&.last

  # Ends it, and whatever it has forked.
  def destroy
    Process.kill(:KILL, -pid)
    @status ||= Process.wait2(pid).last
  rescue Errno::ESRCH
    status
  end
end
