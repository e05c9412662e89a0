/* A sketch shows all that a template could give, with no scope to fill it from.
 *
 * It is JSON in which every choice has taken all its branches at once. So a list has the members of
 * each branch, and an object has its key once for each branch. A choice that may give nothing also
 * gives null, and a string with an expression in it is only marked as computed. This lets a reader
 * of filled JSON check every branch before anything runs. */
#pragma once

#include "core/template/template.h"

/* A list of the forms that the template's root may take. */
cJSON *template_sketch(const Template *template);

/* For a template that gives a list: one list of the members of all its forms. */
cJSON *template_sketch_members(const Template *template);

bool sketch_is_computed(const cJSON *item); /* It will be a text or a number. */
bool sketch_has_key(const cJSON *member, const char *key);

/* Whether it gives the same in every scope, apart from its kept members. */
bool template_is_constant(const Template *template);
