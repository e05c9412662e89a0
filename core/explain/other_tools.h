/* Output that people bring to this question, and from which no count of switches is read. */
#pragma once

#include "core/explain/paste.h"
#include "core/util/warnings.h"

/* For a paste that gave no evidence: says what it seems to be, and what to run instead. */
void name_other_tool(Span paste, Error *error);

/* For a paste that did: adds a sentence for each other tool whose output is there too. */
void note_other_tools(Span paste, Warnings *unread);
