/* What Moodle's and Canvas's files share: both are XML, with HTML inside as text.
 *
 * A scene's words are escaped twice, then, once for each. Whatever they hold stays words. */
#pragma once

#include "core/util/json.h"

/* Adds words as XML's text or as an attribute's value. */
void xml_add_text(Text *xml, const char *words);

/* Each adds a part of a problem as HTML, which is in turn XML's text. */
void xml_add_question(Text *xml, const cJSON *problem);
void xml_add_solution(Text *xml, const cJSON *problem);

/* "Switchlab tlb, seed 7". It has no character that means anything in XML, HTML or a path. */
Label set_title(const cJSON *set);

/* A number in plain digits, since a course site shows it to students as it is written. */
Label plain_number(double value);
