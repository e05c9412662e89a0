#include "core/problems/export/markup.h"

#include "core/formats/csv.h"
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *entity_for(char character) {
  switch (character) {
  case '&': return "&amp;";
  case '<': return "&lt;";
  case '>': return "&gt;";
  case '"': return "&quot;";
  default: return NULL;
  }
}

/* XML cannot hold control characters, or U+FFFE and U+FFFF, even as entities. */
void xml_add_text(Text *xml, const char *words) {
  char *line = on_one_line(words);
  const char *at = line;
  while (*at) {
    size_t forbidden = prefix_length(at, WORDS("\xef\xbf\xbe", "\xef\xbf\xbf"));
    const char *replacement = forbidden ? " " : entity_for(*at);
    if (replacement)
      text_add(xml, "%s", replacement);
    else
      text_add_bytes(xml, at, 1);
    at += MAX(forbidden, 1);
  }
  free(line);
}

static void add_paragraph(Text *xml, const char *words) {
  if (!*words) return;
  Text html = {0};
  text_add(&html, "<p>");
  xml_add_text(&html, words);
  text_add(&html, "</p>");
  xml_add_text(xml, html.data);
  free(html.data);
}

void xml_add_question(Text *xml, const cJSON *problem) {
  add_paragraph(xml, json_text(problem, "question", ""));
}

void xml_add_solution(Text *xml, const cJSON *problem) {
  add_paragraph(xml, json_text(problem, "answer", ""));
  const cJSON *line;
  cJSON_ArrayForEach (line, cJSON_GetObjectItem(problem, "working"))
    add_paragraph(xml, line->valuestring);
}

Label set_title(const cJSON *set) {
  enum { MAX_NAME_BYTES = 20 };
  char name[MAX_NAME_BYTES + 1];
  snprintf(name, sizeof name, "%s", json_text(set, "scene", ""));
  for (char *at = name; *at; at++)
    if (!isalnum((unsigned char)*at)) *at = '-';
  Label title;
  snprintf(title.text, sizeof title.text, "Switchlab %s, seed %d", name,
           (int)json_value(set, "seed"));
  return title;
}

/* A double is good for 15 digits. Any more would show that 9.1 + 0.1 is not quite 9.2. */
Label plain_number(double value) {
  enum { DIGITS = 15, MAX_DECIMALS = 12 };
  int whole_digits = snprintf(NULL, 0, "%.0f", fabs(value));
  int decimals = MAX(0, MIN(DIGITS - whole_digits, MAX_DECIMALS));
  Label number;
  snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
  if (decimals == 0) return number;
  size_t length = strlen(number.text);
  while (number.text[length - 1] == '0') length--;
  if (number.text[length - 1] == '.') length--;
  number.text[length] = '\0';
  return number;
}
