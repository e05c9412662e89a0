#include "core/hardware/page_table.h"

static int by_space_then_page(const void *left, const void *right) {
  const PageTableEntry *a = left;
  const PageTableEntry *b = right;
  if (a->space != b->space) return a->space < b->space ? -1 : 1;
  if (a->page != b->page) return a->page < b->page ? -1 : 1;
  return 0;
}

void page_tables_sort(PageTables *tables) {
  if (tables->count == 0) return;
  qsort(tables->entries, tables->count, sizeof *tables->entries, by_space_then_page);
}

PageTableEntry *page_tables_find(const PageTables *tables, SpaceId space, VirtualPage page) {
  if (tables->count == 0) return NULL;
  PageTableEntry wanted = {.space = space, .page = page};
  return bsearch(&wanted, tables->entries, tables->count, sizeof wanted, by_space_then_page);
}

PageTables page_tables_copy(const PageTables *tables, Arena *arena) {
  PageTables copy = *tables;
  if (tables->count == 0) return copy;
  copy.entries = arena_allocate(arena, tables->count, sizeof *copy.entries);
  for (size_t i = 0; i < tables->count; i++) copy.entries[i] = tables->entries[i];
  return copy;
}
