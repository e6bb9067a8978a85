# frozen_string_literal: true

require_relative "test_helper"
require_relative "support/files"

# What a save does to the file that was there before.
class SavingTest < RumoTest
  include Files

  def test_a_refused_save_leaves_the_old_file_and_no_draft
    file = file_with("old")

    assert_raises(ArgumentError) { Rumo.save_npy(file, Rumo::RObject[1]) }
    assert_raises(ArgumentError) { Rumo.save_csv(path("new"), Rumo::DComplex[1]) }
    assert_equal ["old", ["given"]], [File.read(file), Dir.children(@folder)]
  end

  def test_a_save_that_fails_half_way_leaves_the_old_file_and_no_draft
    file = file_with("old")
    child = fork do
      trap("XFSZ", "IGNORE")
      Process.setrlimit(:FSIZE, 10_000)
      Rumo.save_npy(file, Rumo::DFloat.zeros(100_000))
    rescue Errno::EFBIG
      exit!(true)
    ensure
      exit!(false)
    end

    assert_predicate Process.wait2(child).last, :success?
    assert_equal ["old", ["given"]], [File.read(file), Dir.children(@folder)]
  end

  def test_permissions_are_kept_or_follow_the_umask
    file = file_with("old")
    File.chmod(0o640, file)
    files = [file, path("n" * 255)].each { |target| Rumo.save_csv(target, [1]) }

    assert_equal([0o640, 0o666 & ~File.umask], files.map { |target| File.stat(target).mode & 0o777 })
  end

  def test_a_read_only_file_is_not_replaced
    file = file_with("old")
    File.chmod(0o444, file)
    skip "the superuser may write any file" if File.writable?(file)

    assert_raises(Errno::EACCES) { Rumo.save_csv(file, [1]) }
  end

  def test_a_symbolic_link_stays_and_its_target_is_written
    file_with("old", "present")
    %w[present absent].each do |target|
      File.symlink(target, path("to-#{target}"))
      Rumo.save_csv(path("to-#{target}"), [7])

      assert_equal [target, "7\n"], [File.readlink(path("to-#{target}")), File.read(path(target))]
    end
  end

  def test_a_named_pipe_is_written_directly
    File.mkfifo(path("pipe"))
    reading = Thread.new { Rumo.load_npz(path("pipe")) }
    Rumo.save_npz(path("pipe"), a: [1, 2])

    assert_equal [[1, 2], true], [reading.value["a"].to_a, File.pipe?(path("pipe"))]
  end

  def test_an_open_descriptor_is_not_replaced
    File.open(file_with("before\n"), "a") { |log| Rumo.save_csv("/dev/fd/#{log.fileno}", [1]) }

    assert_equal "before\n1\n", File.read(path("given"))
  end
end
