/* The page's calls for setting homework. */
#include "core/problems/export/export.h"
#include "core/problems/set.h"
#include "wasm/question.h"

EXPORT(problems_scenes) { return scenes_with_problems(); }

/* A finished set as a file of some "format". JSON cannot carry bytes, so each is two hex digits. */
EXPORT(problems_write) {
  ProblemSet *set = handle_object(request, &problem_set_kind, error);
  if (!set) return NULL;
  const ProblemFormat *format = problem_format_find(json_text(request->json, "format", ""), error);
  if (!format) return NULL;
  Text file = {0};
  format->write(set->json, &file);

  static const char digits[] = "0123456789abcdef";
  char *hex = allocate(2 * file.length + 1, 1);
  for (size_t i = 0; i < file.length; i++) {
    unsigned char byte = (unsigned char)file.data[i];
    hex[2 * i] = digits[byte / 16];
    hex[2 * i + 1] = digits[byte % 16];
  }
  free(file.data);
  return string_reply(hex);
}
