#include "cli/table.h"

#include "core/formats/csv.h"
#include "core/util/text.h"
#include <stdio.h>

/* printf pads by bytes, and "µs" has more bytes than characters. */
void print_cell(const char *text, int width) {
  char *line = on_one_line(text);
  int padding = abs(width);
  for (const char *byte = line; *byte; byte++)
    if (padding > 0 && !continues_character(*byte)) padding--;
  printf("  %*s%s%*s", width > 0 ? padding : 0, "", line, width < 0 ? padding : 0, "");
  free(line);
}

/* No line ends with spaces. */
void print_row(const char *const *cells, const int *widths) {
  for (int i = 0; cells[i]; i++) {
    bool is_last = !cells[i + 1];
    if (!is_last)
      print_cell(cells[i], widths[i]);
    else if (*cells[i])
      print_cell(cells[i], MAX(widths[i], 0));
  }
  putchar('\n');
}
