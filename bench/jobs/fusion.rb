# frozen_string_literal: true

about "The programs that suit fusion least, with fusion on and off. The peak is that of the whole process."

job "a result used 50 times, 500k", <<~RUBY
  shared = NMath.exp(u) * v
  (1..50).sum { |step| (shared * step).max }
RUBY

job "a += b 2000 times, 100k", <<~RUBY
  total = n100000
  2000.times { total += n100000 }
  total
RUBY

job "update row by row, 100 x 40k", <<~RUBY
  (1...100).each { |index| wide[index, true] = (wide[index, true] + wide[index - 1, true]) * 0.5 }
  wide
RUBY

job "20 optimiser steps in place, 500k", <<~RUBY
  position = u.dup
  velocity = u.new_zeros
  20.times do
    gradient = (position - v) * 2
    velocity.inplace * 0.9 + gradient
    position.inplace - velocity * 0.01
  end
  position
RUBY

job "read 50k elements of a pending result, 500k", <<~RUBY
  pending = u * v + 1
  (0...50_000).sum { |index| pending[10 * index] }
RUBY
