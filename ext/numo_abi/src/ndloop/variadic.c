/* Gathers the arguments of Numo's variadic functions, and passes them on to entries.rs. */

#include <stdarg.h>
#include <stdint.h>

/* MAX_ARGUMENTS in mod.rs, which refuses a greater count before it reads any of them. */
#define MAX_ARGUMENTS 32

typedef uintptr_t VALUE;

VALUE rumo_ndloop(const void *function, void *context, int count, const VALUE *arguments);

static void gather(VALUE *arguments, int count, va_list given) {
  for (int index = 0; index < count && index < MAX_ARGUMENTS; index++) {
    arguments[index] = va_arg(given, VALUE);
  }
}

VALUE rumo_variadic_ndloop(const void *function, int count, ...) {
  VALUE arguments[MAX_ARGUMENTS];
  va_list given;
  va_start(given, count);
  gather(arguments, count, given);
  va_end(given);
  return rumo_ndloop(function, 0, count, arguments);
}

VALUE rumo_variadic_ndloop3(const void *function, void *context, int count, ...) {
  VALUE arguments[MAX_ARGUMENTS];
  va_list given;
  va_start(given, count);
  gather(arguments, count, given);
  va_end(given);
  return rumo_ndloop(function, context, count, arguments);
}
