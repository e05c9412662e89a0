#include "core/template/sketch.h"

#include "core/template/template_tree.h"
#include <strings.h>

/* cJSON's raw type serves as the mark, since parsing a file never makes one. */
static cJSON *new_computed(void) { return cJSON_CreateRaw("0"); }
bool sketch_is_computed(const cJSON *item) { return cJSON_IsRaw(item); }

bool sketch_has_key(const cJSON *member, const char *key) {
  return member->string && strcasecmp(member->string, key) == 0;
}

static cJSON *add_form(cJSON *parent, const char *key, cJSON *form) {
  if (key)
    cJSON_AddItemToObject(parent, key, form);
  else
    cJSON_AddItemToArray(parent, form);
  return form;
}

static bool always_takes_a_branch(const Template *choice) {
  if (choice->kind == TEMPLATE_CASE) return case_branch(choice, "else") != NULL;
  for (const Template *branch = choice->children; branch; branch = branch->next)
    if (!branch->guard) return true;
  return false;
}

static void add_forms(cJSON *parent, const char *key, const Template *node);

static void add_members(cJSON *form, const Template *node) {
  for (const Template *child = node->children; child; child = child->next)
    add_forms(form, child->json->string, child);
}

static void add_branches(cJSON *parent, const char *key, const Template *choice) {
  for (const Template *branch = choice->children; branch; branch = branch->next)
    add_forms(parent, key, branch);
  if (!always_takes_a_branch(choice)) add_form(parent, key, cJSON_CreateNull());
}

/* Adds each form that the node may take. The key is NULL if the parent is a list. */
static void add_forms(cJSON *parent, const char *key, const Template *node) {
  switch (node->kind) {
  case TEMPLATE_NOTHING: add_form(parent, key, cJSON_CreateNull()); break;
  case TEMPLATE_LITERAL:
  case TEMPLATE_KEPT: add_form(parent, key, cJSON_Duplicate(node->json, true)); break;
  case TEMPLATE_STRING: add_form(parent, key, new_computed()); break;
  case TEMPLATE_LIST: add_members(add_form(parent, key, cJSON_CreateArray()), node); break;
  case TEMPLATE_OBJECT: add_members(add_form(parent, key, cJSON_CreateObject()), node); break;
  case TEMPLATE_FIRST:
  case TEMPLATE_EACH:
  case TEMPLATE_CASE: add_branches(parent, key, node); break;
  }
}

cJSON *template_sketch(const Template *template) {
  cJSON *forms = cJSON_CreateArray();
  if (template) add_forms(forms, NULL, template);
  return forms;
}

cJSON *template_sketch_members(const Template *template) {
  cJSON *members = cJSON_CreateArray();
  cJSON *forms = template_sketch(template);
  cJSON *form;
  cJSON_ArrayForEach (form, forms)
    while (cJSON_IsArray(form) && form->child)
      cJSON_AddItemToArray(members, cJSON_DetachItemFromArray(form, 0));
  cJSON_Delete(forms);
  return members;
}

bool template_is_constant(const Template *template) {
  if (!template) return true;
  if (template->pieces || template->subject || template->guard) return false;
  for (const Template *child = template->children; child; child = child->next)
    if (!template_is_constant(child)) return false;
  return true;
}
