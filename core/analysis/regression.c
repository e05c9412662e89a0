#include "core/analysis/regression.h"

#include <math.h>
#include <string.h>

#define SEEN_SHARE 0.5
/* Errors below this count by their square, which keeps weights finite. */
#define SMALL_ERROR 0.02
#define RIDGE 1e-7
enum { ROUNDS = 4 };

/* One linear equation for each cost: its coefficients, and then its right-hand side. */
enum { RIGHT_SIDE = MAX_COSTS };
typedef struct {
  double rows[MAX_COSTS][MAX_COSTS + 1];
} Equations;

/* Gauss-Jordan elimination. Each row in turn is subtracted from all the others so as to clear its
 * column. Then every row has one unknown left. */
static void eliminate(Equations *equations, double solution[MAX_COSTS]) {
  for (int pivot = 0; pivot < MAX_COSTS; pivot++) {
    const double *pivot_row = equations->rows[pivot];
    for (int i = 0; i < MAX_COSTS; i++) {
      double *row = equations->rows[i];
      if (i == pivot || row[pivot] == 0) continue;
      double factor = row[pivot] / pivot_row[pivot];
      for (int j = pivot; j <= RIGHT_SIDE; j++) row[j] -= factor * pivot_row[j];
    }
  }
  for (int i = 0; i < MAX_COSTS; i++)
    solution[i] = equations->rows[i][RIGHT_SIDE] / equations->rows[i][i];
}

/* Solves for the costs that are free to move. Each of the others gets the equation "cost = its
 * value". If two counts always go together, any split of their cost would do, and the equations
 * have no single solution. A slightly heavier diagonal, as in ridge regression, picks an even
 * split. */
static void solve(const Equations *normal, const bool is_free[MAX_COSTS],
                  double values[MAX_COSTS]) {
  Equations equations = {0};
  for (int i = 0; i < MAX_COSTS; i++) {
    double *row = equations.rows[i];
    if (is_free[i]) {
      memcpy(row, normal->rows[i], sizeof normal->rows[i]);
      row[i] *= 1 + RIDGE;
    } else {
      row[i] = 1;
      row[RIGHT_SIDE] = values[i];
    }
  }
  eliminate(&equations, values);
}

/* The index of the free cost that is furthest below zero, or -1 if none is. */
static int most_negative(const double values[MAX_COSTS], const bool is_free[MAX_COSTS]) {
  int index = -1;
  double lowest = 0;
  for (int i = 0; i < MAX_COSTS; i++) {
    if (is_free[i] && values[i] < lowest) {
      index = i;
      lowest = values[i];
    }
  }
  return index;
}

/* Noise can make a miss seem to save time. The most negative cost is then held at zero, and the
 * others are found again, until none is negative. */
static void solve_without_negatives(const Equations *normal, Costs *costs) {
  bool is_free[MAX_COSTS];
  memcpy(is_free, costs->seen, sizeof is_free);
  for (;;) {
    solve(normal, is_free, costs->values);
    int negative = most_negative(costs->values, is_free);
    if (negative < 0) return;
    is_free[negative] = false;
    costs->values[negative] = 0;
  }
}

/* Least squares comes down to the "normal equations", which say that the sum of squared errors has
 * no slope along any cost. Each row of data adds its own term to them. */
static void add_to_normal_equations(Equations *normal, const Observation *row, double weight) {
  for (int i = 0; i < MAX_COSTS; i++) {
    double share = weight * row->counts[i];
    if (share == 0) continue;
    for (int j = 0; j < MAX_COSTS; j++) normal->rows[i][j] += share * row->counts[j];
    normal->rows[i][RIGHT_SIDE] += share * (row->time - row->known);
  }
}

double observation_predict(const Observation *row, const Costs *costs) {
  double time = row->known;
  for (int i = 0; i < MAX_COSTS; i++) time += row->counts[i] * costs->values[i];
  return time;
}

static double error_of(const Observation *row, const Costs *costs) {
  return fabs(observation_predict(row, costs) - row->time) * row->weight;
}

static bool some_row_pays(const Observation *rows, size_t count, int cost) {
  for (size_t i = 0; i < count; i++)
    if (rows[i].counts[cost] >= SEEN_SHARE) return true;
  return false;
}

/* The method is iteratively reweighted least squares. The first round is plain least squares. Each
 * later round divides a row's squared error by the error that the round before left it. As the
 * costs settle, that quotient becomes the error itself, which is what is to be made least. */
Costs regress(const Observation *rows, size_t count, const double priors[MAX_COSTS]) {
  Costs costs = {0};
  for (int cost = 0; cost < MAX_COSTS; cost++) {
    costs.values[cost] = priors[cost];
    costs.seen[cost] = some_row_pays(rows, count, cost);
  }
  for (int round = 0; round < ROUNDS; round++) {
    Equations normal = {0};
    for (size_t i = 0; i < count; i++) {
      double weight = rows[i].weight * rows[i].weight;
      if (round > 0) weight /= fmax(error_of(&rows[i], &costs), SMALL_ERROR);
      add_to_normal_equations(&normal, &rows[i], weight);
    }
    solve_without_negatives(&normal, &costs);
  }
  for (size_t i = 0; i < count; i++) costs.loss += error_of(&rows[i], &costs);
  return costs;
}
