# frozen_string_literal: true

# A stand-in for another extension: it exports a MemoryView with whatever description it is given.
class Exporter
  POINTER = Fiddle::TYPE_VOIDP
  WORD = Fiddle::TYPE_UINTPTR_T
  # The fields of `rb_memory_view_t`, up to `sub_offsets`.
  VIEW = "JJjCx7JjJJjJJJ"

  def self.c_function(name, *arguments)
    Fiddle::Function.new(Fiddle::Handle::DEFAULT[name], arguments, Fiddle::TYPE_CHAR, need_gvl: true)
  end

  def self.callback(*arguments)
    Fiddle::Closure::BlockCaller.new(Fiddle::TYPE_CHAR, [WORD, *arguments]) do |object, *rest|
      yield Fiddle.dlunwrap(object), *rest
      1
    end
  end

  def self.in_c_memory(bytes)
    Fiddle::Pointer.malloc(bytes.bytesize + 1, Fiddle::RUBY_FREE).tap { |copy| copy[0, bytes.bytesize] = bytes }
  end

  CALLBACKS = [callback(POINTER, Fiddle::TYPE_INT) { |exporter, view| exporter.lend(view) },
               callback(POINTER) { |exporter| exporter.loans -= 1 },
               callback { nil }].freeze
  ENTRY = in_c_memory(CALLBACKS.map(&:to_i).pack("J*"))
  c_function("rb_memory_view_register", WORD, POINTER).call(Fiddle.dlwrap(self), ENTRY)

  # Whether `object` grants a view to a consumer that passes these flags.
  def self.grants?(object, flags)
    view = in_c_memory("\0" * 256)
    status = c_function("rb_memory_view_get", WORD, POINTER, Fiddle::TYPE_INT).call(Fiddle.dlwrap(object), view, flags)
    c_function("rb_memory_view_release", POINTER).call(view) unless status.zero?
    !status.zero?
  end

  attr_accessor :loans

  def initialize(bytes, format, item_size, shape: nil, strides: nil, sub_offsets: nil, start: 0)
    lists = [shape, strides, sub_offsets].map { |list| list&.pack("j*") }
    @memory = [bytes, "#{format}\0", *lists].map { |part| part && Exporter.in_c_memory(part) }
    data, format, *lists = @memory.map(&:to_i)
    @fields = [data + start, bytes.bytesize, 1, format, item_size, 0, 0, (shape || [0]).size, *lists]
    @loans = 0
  end

  def lend(view)
    fields = [Fiddle.dlwrap(self), *@fields].pack(VIEW)
    view[0, fields.bytesize] = fields
    @loans += 1
  end
end
