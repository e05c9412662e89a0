/* Getting the most from the real processor that runs the simulator. */
#pragma once

/* For the parts of an inner loop. Inlining them lets a caller's constants remove their tests. */
#define HOT static inline __attribute__((always_inline))

/* For a loop whose body is so short that counting its turns would be a good part of it. */
#define UNROLLED _Pragma("GCC unroll 4")

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Defines `name`, which does what the HOT function `body` does. On x86-64 that is compiled twice,
 * and the copy that uses AVX2 runs wherever it can. */
#if defined(__x86_64__)
#define TUNED(name, body, Job)                                                                     \
  __attribute__((target("avx2,bmi,bmi2"))) static void name##_with_avx2(Job job) { body(job); }    \
  static void name(Job job) {                                                                      \
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&                         \
        __builtin_cpu_supports("bmi2"))                                                            \
      name##_with_avx2(job);                                                                       \
    else                                                                                           \
      body(job);                                                                                   \
  }
#else
#define TUNED(name, body, Job)                                                                     \
  static void name(Job job) { body(job); }
#endif
