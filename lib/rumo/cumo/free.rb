# frozen_string_literal: true

# Cumo's `free` tells whether it freed anything, where Numo's gives the receiver.
module Cumo
  # Wraps the `free` of every array.
  module Free
    # True if the array had elements of its own, which it has now let go.
    def free
      had_elements = Free.elements?(self)
      super
      had_elements && !Free.elements?(self)
    end

    # Reading an element would tell as well, but would first compute a pending array.
    def self.elements?(array) = !array.explain.end_with?("is unallocated\n")
  end
  NArray.prepend(Free)
  private_constant :Free
end
