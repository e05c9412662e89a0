/* Moodle XML: a category of numerical questions, from which a quiz can draw one for each student.
 */
#include "core/problems/export/export.h"

#include "core/problems/export/markup.h"
#include <string.h>

/* The values of Moodle's own constants, in its qtype_numerical. */
enum { UNIT_IS_OPTIONAL = 0, UNIT_IS_TYPED = 0, UNIT_IS_REFUSED = 3 };

/* The multiplier is how many of this unit make one of the answer's. */
static void add_unit(Text *xml, const char *name, double multiplier) {
  text_add(xml, "      <unit><multiplier>%s</multiplier><unit_name>",
           plain_number(multiplier).text);
  xml_add_text(xml, name);
  text_add(xml, "</unit_name></unit>\n");
}

/* Moodle takes the first unit as the answer's own. A time may be given in any other too. */
static void add_units(Text *xml, const char *unit) {
  text_add(xml, "    <unitgradingtype>%d</unitgradingtype>\n", UNIT_IS_OPTIONAL);
  text_add(xml, "    <showunits>%d</showunits>\n", *unit ? UNIT_IS_TYPED : UNIT_IS_REFUSED);
  if (!*unit) return;
  text_add(xml, "    <units>\n");
  add_unit(xml, unit, 1);
  double unit_ns = time_unit_ns(unit);
  for (const char *const *other = WORDS("ns", "us", "\u00b5s", "\u03bcs", "ms", "s"); *other;
       other++)
    if (unit_ns > 0 && strcmp(*other, unit) != 0)
      add_unit(xml, *other, unit_ns / time_unit_ns(*other));
  text_add(xml, "    </units>\n");
}

static void add_question(Text *xml, const cJSON *problem, const char *title, int number) {
  text_add(xml, "  <question type=\"numerical\">\n");
  /* Moodle sorts questions by name. */
  text_add(xml, "    <name><text>%s, problem %04d</text></name>\n", title, number);
  text_add(xml, "    <questiontext format=\"html\"><text>");
  xml_add_question(xml, problem);
  text_add(xml, "</text></questiontext>\n");
  text_add(xml, "    <generalfeedback format=\"html\"><text>");
  xml_add_solution(xml, problem);
  text_add(xml, "</text></generalfeedback>\n");
  text_add(xml,
           "    <defaultgrade>1</defaultgrade>\n"
           "    <answer fraction=\"100\">\n"
           "      <text>%s</text>\n"
           "      <tolerance>%s</tolerance>\n"
           "      <feedback format=\"html\"><text></text></feedback>\n"
           "    </answer>\n",
           plain_number(json_value(problem, "answer_value")).text,
           plain_number(json_value(problem, "tolerance")).text);
  add_units(xml, json_text(problem, "unit", ""));
  text_add(xml, "  </question>\n");
}

void moodle_write(const cJSON *set, Text *file) {
  Label title = set_title(set);
  text_add(file,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<quiz>\n"
           "  <question type=\"category\">\n"
           "    <category><text>$course$/top/%s</text></category>\n"
           "  </question>\n",
           title.text);
  int number = 0;
  const cJSON *problem;
  cJSON_ArrayForEach (problem, cJSON_GetObjectItem(set, "problems")) {
    number++;
    add_question(file, problem, title.text, number);
  }
  text_add(file, "</quiz>\n");
}
