/* What a page says in words about a run. The results are NULL on failure. */
#pragma once

#include "throng.h"
#include "view/packet.h"

enum { MOST_MARKS = 100 }; /* of each kind on a chart */

#define SAVED_AT "Saved at step " /* begins a saved scenario's first comment, which is no part of its purpose */

/* The comment at the top of a scenario's file, or of the example of that name, as one line. */
void purpose_read(const char *name, Text *words);
json_t *describe_purpose(const char *name);

/* What each kind of measure means, by its path in the catalogue, such as "GROUP.speed". With `info`, the
 * scenario's own measures follow by name. */
json_t *describe_meanings(const ThrongInfo *info);

/* Of a run directory: how its run ended, any error, and the end of its log. JSON's null if `folder` is NULL. */
json_t *describe_outcome(const char *folder);

/* What charts mark of the scenario's events: the newest that a world has fired, or that a run's summary lists. */
json_t *describe_events(const ThrongWorld *world);
json_t *describe_recorded_events(const char *folder);

/* The line that stands in a log for those that are not shown. */
json_t *describe_gap(uint64_t lines);
