# frozen_string_literal: true

about "The same calls from 100 elements up, across the thresholds for threads and fusion."

Inputs::SIZES.each do |size|
  job "add, #{size}", "n#{size} + n#{size}", "n#{size} + n#{size}"
  job "sum, #{size}", "n#{size}.sum", "n#{size}.sum()"
end
