/* The views that a scene asks for, and their options.
 *
 * The page draws what it is handed, so each view leaves here as an object with only the options
 * that its kind has, each of its one type. An option that would do nothing is a warning, and is
 * left out. A list or an object in the wrong place cannot be drawn at all, and is an error. */
#pragma once

#include "core/template/template.h"

/* Reads every branch of the template. */
bool views_check(const Template *template, Warnings *warnings, Error *error);

cJSON *views_fill(const Template *template, const Scope *scope, Warnings *warnings, Error *error);
