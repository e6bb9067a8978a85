# frozen_string_literal: true

require "fileutils"
require "minitest/autorun"
require "open3"
require "rbconfig"
require "tmpdir"

# A door changes the whole process, so each test here starts a Ruby of its own.
class FrontDoorsTest < Minitest::Test
  LIB = File.expand_path("../../lib", __dir__)
  CASES = __dir__
  NAMES = { "rumo" => "Rumo", "rumo/numo" => "Numo", "rumo/cumo" => "Cumo" }.freeze

  def setup
    @folder = Dir.mktmpdir
  end

  def teardown
    FileUtils.remove_entry(@folder)
  end

  def test_classes_are_born_under_the_name_of_the_first_door
    NAMES.each do |door, name|
      assert_prints "#{name}::DFloat", "require #{door.dump}; print Rumo::DFloat"
    end
  end

  def test_a_later_door_is_an_alias
    assert_prints "[Rumo::Bit, Rumo::Bit]", <<~RUBY
      %w[rumo rumo/numo rumo/cumo].each { |door| require door }
      print [Numo::Bit, Cumo::Bit]
    RUBY
  end

  def test_a_door_keeps_what_its_module_already_holds
    ["", 'require "rumo"'].each do |earlier|
      assert_prints "[1, 3]", <<~RUBY
        #{earlier}
        module Numo; EARLY = 1; end
        require "rumo/numo"
        print [Numo::EARLY, Numo::Int32[1, 2].sum]
      RUBY
    end
  end

  def test_the_plain_door_adds_nothing_of_the_others
    assert_prints "[nil, nil, false, []]", <<~RUBY
      require "rumo"
      print [defined?(Numo), defined?(Cumo), 1.respond_to?(:extract_cpu), $LOADED_FEATURES.grep(/[nc]umo[^\\/]*$/)]
    RUBY
    assert_prints "[nil, false]", 'require "rumo/numo"; print [defined?(Cumo), 1.respond_to?(:extract_cpu)]'
  end

  def test_a_door_keeps_the_original_from_loading
    { "rumo/numo" => %w[numo/narray numo/narray/alt], "rumo/cumo" => %w[cumo cumo/narray] }.each do |door, features|
      paths = features.map { |feature| write("#{feature}.rb", "abort 'the original was loaded'") }

      assert_prints "[false]", "require #{door.dump}; print #{features + paths}.map { |name| require name }.uniq"
    end
  end

  def test_a_door_refuses_to_replace_the_original
    write("numo/narray.rb", "module Numo; class NArray; end; end")
    output, status = ruby("-e", 'require "numo/narray"; require "rumo"; require "rumo/numo"')

    refute_predicate status, :success?
    assert_match(/Numo is already loaded.*first.*LoadError/, output)
  end

  def test_gems_can_tell_which_numo_they_have
    assert_prints '["0.11.2", true, Numo::DFloat::Math]', <<~RUBY
      require "rumo/numo"
      print [Numo::NArray::VERSION, Numo::NArray::ALTERNATIVE, Numo::NMath::DISPATCH[Numo::Int8]]
    RUBY
  end

  def test_a_dump_loads_under_another_door_once_its_own_is_required_too
    NAMES.each_key do |writer|
      assert_prints "", "require #{writer.dump}; File.binwrite('dump', Marshal.dump(Rumo::Int8[1, 2]))"
      NAMES.except(writer).each do |reader, name|
        assert_prints "[#{name}::Int8, 3]", <<~RUBY
          require #{reader.dump}
          require #{writer.dump}
          print Marshal.load(File.binread("dump")).then { |array| [array.class, array.sum] }
        RUBY
      end
    end
  end

  def test_the_plain_door_loads_linalg_on_first_use_and_leaves_the_original_alone
    write("numo/linalg.rb", "print 'original '")

    assert_prints "original [[], 2.0]", <<~RUBY
      require "rumo"
      early = $LOADED_FEATURES.grep(/linear_algebra/)
      determinant = Rumo::Linalg.det([[2]])
      require "numo/linalg"
      print [early, determinant]
    RUBY
  end

  def test_the_other_doors_have_linalg_only_on_request
    %w[numo/linalg numo/linalg/alt].each { |feature| write("#{feature}.rb", "abort 'the original was loaded'") }
    NAMES.except("rumo").each do |door, name|
      assert_prints "[nil, [2.0], false, false, 2.0]", <<~RUBY
        require #{door.dump}
        fit = #{name}::DFloat[1].polyfit([2], 0).to_a
        before = defined?(#{name}::Linalg)
        require "rumo/linalg"
        print [before, fit, require("numo/linalg"), require("numo/linalg/alt"), #{name}::Linalg.det([[2]])]
      RUBY
    end
  end

  def test_in_the_place_of_the_original_linalg_a_singular_system_is_only_warned_of
    [%w[rumo/numo rumo/linalg], %w[rumo/linalg rumo/numo]].each do |features|
      script = "#{features}.each { require _1 }; print Numo::Linalg.solve([[0]], [3]).to_a"

      assert_match(/singular.*\n\[3.0\]\z/, assert_succeeds(ruby("-e", script)))
    end
  end

  def test_the_original_linalg_loads_and_is_not_replaced
    write("numo/linalg.rb", "module Numo; module Linalg; module Lapack; end; end; end")

    assert_prints "[[:Lapack], true]", <<~RUBY
      require "rumo/numo"
      require "numo/linalg"
      begin
        require "rumo/linalg"
      rescue LoadError => e
        print [Numo::Linalg.constants, e.message.include?("already loaded")]
      end
    RUBY
  end

  def test_a_ractor_may_be_the_first_to_use_linalg
    assert_prints "2.0", <<~RUBY
      require "rumo"
      Warning[:experimental] = false
      ractor = Ractor.new { Rumo::Linalg.det([[2]]) }
      print ractor.respond_to?(:value) ? ractor.value : ractor.take
    RUBY
  end

  def test_the_c_interface
    assert_succeeds ruby(File.join(CASES, "probe/extconf.rb"))
    # A prebuilt Ruby may name a compiler that only its own build machine had.
    assert_succeeds Open3.capture2e(ENV.fetch("MAKE", "make"), "CC=#{ENV.fetch("CC", "cc")}", chdir: @folder)
    %w[pointer ndloop reduction symbol].each { |topic| assert_cases_pass topic }
  end

  def test_cumo
    assert_cases_pass "cumo"
  end

  private

  def ruby(*arguments)
    Open3.capture2e(RbConfig.ruby, "-w", "-I", LIB, "-I", @folder, *arguments, chdir: @folder)
  end

  def write(name, text)
    File.join(File.realpath(@folder), name).tap do |path|
      FileUtils.mkdir_p(File.dirname(path))
      File.write(path, text)
    end
  end

  def assert_prints(expected, script)
    assert_equal expected, assert_succeeds(ruby("-e", script))
  end

  def assert_cases_pass(topic)
    assert_match(/^[1-9]\d* runs/, assert_succeeds(ruby(File.join(CASES, "#{topic}_cases.rb"))))
  end

  def assert_succeeds((output, status))
    assert_predicate status, :success?, output
    output
  end
end
