#include "core/explain/link.h"

#include "core/util/data.h"
#include "core/util/json.h"
#include <math.h>
#include <string.h>

static double within_range(const char *scene, const LinkKnob *wanted) {
  const Range any = {.min = 0, .max = 1e15};
  double min = 0;
  double max = INFINITY;
  Error ignored;
  cJSON *json = data_load("scenes/", scene);
  const cJSON *knob;
  cJSON_ArrayForEach (knob, cJSON_GetObjectItem(json, "knobs")) {
    if (strcmp(json_text(knob, "name", ""), wanted->name) != 0) continue;
    json_number(knob, "min", any, &min, &ignored);
    json_number(knob, "max", any, &max, &ignored);
  }
  cJSON_Delete(json);
  return fmin(fmax(wanted->number, min), max);
}

char *link_write(const Link *link) {
  Text text = {0};
  text_add(&text, "#%s", link->scene);
  char separator = '?';
  for (const LinkKnob *knob = link->knobs; knob < link->knobs + COUNT(link->knobs); knob++) {
    if (!knob->name || isnan(knob->number)) continue;
    if (knob->word)
      text_add(&text, "%c%s=%s", separator, knob->name, knob->word);
    else
      text_add(&text, "%c%s=%.0f", separator, knob->name, within_range(link->scene, knob));
    separator = '&';
  }
  return text_take(&text);
}
