/* How much CPU time the switches took: their number times the price of one.
 *
 * The price is a range from another experiment, so the product can be more than there was. A switch
 * is kernel work, and both ends stop at the kernel's time, or else at the nearest bound that the
 * evidence gives. An end that nothing supports is left unknown. */
#pragma once

#include "core/explain/evidence.h"
#include "core/explain/price.h"

/* {source, switch_low_ns, switch_high_ns, cores_low, cores_high, text}, or a JSON null. */
cJSON *estimate_json(const Evidence *evidence, const Price *price);

/* "At 50,000 switches per second, switching takes…". It adds nothing if there is no figure. */
void estimate_describe(Text *text, const Evidence *evidence, const Price *price);
