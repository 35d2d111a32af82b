/* The built-in examples as the page shows them: a list, and a few frames from a short run of each. */
#pragma once

#include "base/view.h"
#include "commands/example_list.h"
#include "view/packet.h"

/* Start from a zeroed Gallery. */
typedef struct Gallery {
    Text *previews; /* finished packets; a later one of an example replaces an earlier */
    size_t count, capacity;
    bool complete;

    int pass;
    Example example;    /* the one that is being run, or was last */
    ThrongWorld *world; /* NULL between examples */
    Arena arena;
    SceneView scene;
    double seconds; /* spent on it */
} Gallery;

json_t *gallery_describe(void);

/* Goes on with the previews for a moment. An example that fails has none, and says why when it is opened. */
void gallery_work(Gallery *gallery);

void gallery_free(Gallery *gallery);
