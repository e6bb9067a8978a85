# frozen_string_literal: true

require "tmpdir"

# Runs examples from the documentation, in which a line may claim its result with `# => value`.
module Examples
  CLAIM = /^(?<code>.*\S) +# => (?<expected>.+)$/
  FOUR_PLACES = 1e-4

  # Examples write these as Ruby prints them.
  NaN = Float::NAN
  Infinity = Float::INFINITY

  ROOT = File.expand_path("../..", __dir__)
  PAGES = Dir.glob(["README.md", "docs/*.md"], base: ROOT).freeze

  # A block that starts by naming a file shows that file's contents, and is not a program.
  FILE_CONTENTS = %r{\A# (Gemfile|[\w/]+\.\w+)$}

  def self.text_of(page) = File.read(File.join(ROOT, page), encoding: "UTF-8")

  def self.blocks_of(page) = text_of(page).scan(/^```ruby\n(.*?)^```$/m).flatten.grep_v(FILE_CONTENTS)

  private

  # Turns each `code # => value` into an assertion, and runs the example by default in a scope of its own.
  def run_example(example, scope = empty_scope)
    source = example.gsub(CLAIM) do |line|
      claim = Regexp.last_match
      "assert_result((#{claim[:expected]}), (#{claim[:code]}), #{line.inspect})"
    end
    scope.eval(source)
  end

  def empty_scope = binding

  def assert_result(expected, actual, claim)
    actual = plain(actual)

    assert same?(expected, actual), "#{claim}\nbut the result is #{actual.inspect}"
  end

  def plain(value)
    case value
    when Rumo::NArray then value.to_a
    when Array then value.map { |item| plain(item) }
    when Hash then value.transform_values { |item| plain(item) }
    else value
    end
  end

  def same?(expected, actual)
    return false unless actual.instance_of?(expected.class)

    case expected
    when Array then expected.size == actual.size && expected.zip(actual).all? { |pair| same?(*pair) }
    when Float, Complex then expected.to_s == actual.to_s || (expected - actual).abs <= FOUR_PLACES
    else expected == actual
    end
  end

  # For examples that write files.
  def in_new_folder(&) = Dir.mktmpdir { |folder| Dir.chdir(folder, &) }

  def keeping_settings
    settings = { Rumo => %i[strict threads fusion fusion_threshold memory_allowance device],
                 Rumo::NArray => %i[inspect_rows inspect_cols] }
    saved = settings.flat_map { |owner, names| names.map { |name| [owner, name, owner.public_send(name)] } }
    yield
  ensure
    saved&.each { |owner, name, value| owner.public_send("#{name}=", value) }
  end
end
