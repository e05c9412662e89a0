/* Why something failed, in words for the person who gave the input. */
#pragma once

#include <stdbool.h>

typedef struct {
  char message[600];
} Error;

__attribute__((format(printf, 2, 3))) void error_set(Error *error, const char *format, ...);

/* Puts "where: " before the message, so that callers can name the file or field. */
__attribute__((format(printf, 2, 3))) void error_prefix(Error *error, const char *format, ...);

/* For `return fail(error, ...)`. Macros, so that static analysis sees the false. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_in(...) (error_prefix(__VA_ARGS__), false)
