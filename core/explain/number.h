/* Numbers as tools print them, in any locale.
 *
 * Each function reads a whole word, and gives NAN for anything else. The reader must know from the
 * label which kind it expects, since "2.909" is both a fine count and a fine decimal. */
#pragma once

#include <stdbool.h>

#define DIGITS "0123456789"

double read_digits(const char *word);  /* 2909 */
double read_count(const char *word);   /* 2909, 2,909, 2.909, 2'909, 2 909 */
double read_decimal(const char *word); /* 2.909, 2,909, 1.002,909, -3 */
double read_clock(const char *text);   /* Seconds, from 1:02:03, 0:01.50 or 1m2.5s. */

/* A decimal that may end in k, M or G, which are powers of `base`, or in B or %. */
double read_abbreviated(const char *word, double base);

double read_leading_digits(const char *text); /* 64, from "64k". */
bool has_digit(const char *word);
