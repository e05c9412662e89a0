/* Allocation and the small macros that every module uses.
 *
 * Readers refuse input past its limit before allocating, so running out of memory aborts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define KIB 1024
#define MIB (1024 * 1024)

__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size); /* Zeroed. */

/* Makes room for one more item in an array that started as NULL and grows only through this. */
__attribute__((returns_nonnull)) void *grow(void *items, size_t count, size_t size);

/* Adds an item to such an array, and counts it. The array may move. */
#define APPEND(items, count, ...)                                                                  \
  ((items) = grow((items), (count), sizeof *(items)), (items)[(count)++] = (__VA_ARGS__))
