/* XML as ARGoS reads it, which is more forgiving than the standard. Text between tags is dropped. */
#pragma once

#include "base/arena.h"

/* `used` is for the tree's reader, to tell afterwards what it passed over. */
typedef struct Attribute {
    const char *name, *value;
    Location at; /* of the value */
    bool used;
    struct Attribute *next;
} Attribute;

typedef struct Element {
    const char *name;
    Location at;
    bool used;
    Attribute *attributes;
    struct Element *first, *last, *next, *parent;
} Element;

#define FOR_ELEMENTS(child, of) for (Element *child = (of) ? (of)->first : NULL; child; child = child->next)
#define FOR_ATTRIBUTES(attribute, of)                                                                                  \
    for (Attribute *attribute = (of) ? (of)->attributes : NULL; attribute; attribute = attribute->next)

/* The root element. `file` must live as long as the tree. */
Element *xml_read(Arena *arena, const char *text, const char *file, const Log *log, Error *error);

/* The first of that name, marked as used. NULL if there is none, or no `element`. */
Element *xml_child(const Element *element, const char *name);
Attribute *xml_attribute(const Element *element, const char *name);

/* The attribute's value, or "". */
const char *xml_text(const Element *element, const char *name);

/* Marks an element and all within it as used. It may be NULL. */
void xml_skip(Element *element);
