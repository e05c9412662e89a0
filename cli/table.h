/* Tables in the terminal. A width is in characters, and a negative one aligns its cell left. */
#pragma once

void print_cell(const char *text, int width);
void print_row(const char *const *cells, const int *widths); /* The cells end with NULL. */
