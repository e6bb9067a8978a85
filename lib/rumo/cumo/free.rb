# frozen_string_literal: true

# Cumo's `free` tells whether it freed anything, where Numo's gives the receiver.
module Cumo
  # Wraps the `free` of every array.
  module Free
    # True if the array had elements of its own, which it has now let go.
    def free
      had_elements = allocated?
      super
      had_elements && !allocated?
    end
  end
  NArray.prepend(Free)
  private_constant :Free
end
