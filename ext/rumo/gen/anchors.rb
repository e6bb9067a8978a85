# frozen_string_literal: true

module RumoGenerator
  # The fragments that GitHub gives the headings of one page.
  class Anchors
    def initialize
      @counts = Hash.new(0)
    end

    # Takes the next heading, and gives what to append to a link to it. An operator has no letters to make that from.
    def add(heading)
      slug = heading.downcase.delete("^a-z0-9_ -").tr(" ", "-")
      earlier = @counts[slug]
      @counts[slug] += 1
      return "" unless slug.match?(/\w/)

      earlier.zero? ? "##{slug}" : "##{slug}-#{earlier}"
    end
  end
end
