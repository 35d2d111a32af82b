#include "scenario/yaml.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MAX_DEPTH = 256, MAX_ANCHORS = 10000, MAX_ALIASED_BYTES = 128 << 20 };

typedef struct Anchor {
    const char *name;
    const Node *node;
    struct Anchor *older;
} Anchor;

typedef struct Parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    Arena *arena;
    const char *text, *file;
    bool has_lines;
    Anchor *anchors;
    int anchor_count;
    size_t aliased_bytes;
    Error *error;
} Parser;

static Location locate(const Parser *parser, yaml_mark_t mark) {
    if (!parser->has_lines) return (Location){parser->file};
    return (Location){parser->file, (int)mark.line + 1, (int)mark.column + 1};
}

static yaml_mark_t mark_at(const Parser *parser, size_t offset) {
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && parser->text[i]; i++)
        mark = parser->text[i] == '\n' ? (yaml_mark_t){.line = mark.line + 1}
                                       : (yaml_mark_t){.line = mark.line, .column = mark.column + 1};
    return mark;
}

static bool refuse_syntax(const Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR) return fail_no_memory(parser->error);
    if (yaml->error == YAML_READER_ERROR) {
        return fail_at(parser->error, locate(parser, mark_at(parser, yaml->problem_offset)),
                       "%s; save the file as UTF-8 text", yaml->problem);
    }
    fail_at(parser->error, locate(parser, yaml->problem_mark), "not valid YAML: %s", yaml->problem);
    if (yaml->context) error_append(parser->error, " %s", yaml->context);
    if (yaml->context && yaml->context_mark.line != yaml->problem_mark.line)
        error_append(parser->error, " that starts on line %zu", yaml->context_mark.line + 1);
    if (yaml->buffer.pointer && *yaml->buffer.pointer == '\t')
        error_append(parser->error, "; indent with spaces, not tabs");
    const char *odd_space = strstr(parser->text, ":\u00a0");
    if (odd_space)
        error_append(parser->error, "; line %zu has a no-break space after a colon, where YAML needs a plain one",
                     mark_at(parser, (size_t)(odd_space - parser->text)).line + 1);
    return false;
}

static bool advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->yaml, &parser->event) || refuse_syntax(parser);
}

/* Roughly what a copy takes; too deep a tree counts as too large. */
static size_t weigh(const Node *node, int depth) {
    size_t bytes = depth > MAX_DEPTH ? MAX_ALIASED_BYTES : sizeof *node + strlen(node->text);
    FOR_CHILDREN (child, node) bytes += weigh(child, depth + 1) + (child->key ? strlen(child->key) : 0);
    return bytes;
}

static Node *read_alias(Parser *parser, Location at, int depth) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    const Anchor *anchor = parser->anchors;
    while (anchor && strcmp(anchor->name, name) != 0) anchor = anchor->older;
    if (!anchor) return fail_at(parser->error, at, "no finished anchor `&%s` comes before this alias", name), NULL;
    if ((parser->aliased_bytes += weigh(anchor->node, depth)) > MAX_ALIASED_BYTES)
        return fail_at(parser->error, at, "aliases expand to more than %d MiB", MAX_ALIASED_BYTES >> 20), NULL;
    Node *copy = node_copy(parser->arena, anchor->node);
    return copy ? copy : (fail_no_memory(parser->error), NULL);
}

static int compare_entries(const void *a, const void *b) {
    const Node *left = *(const Node *const *)a, *right = *(const Node *const *)b;
    int by_key = strcmp(left->key, right->key), by_line = left->key_at.line - right->key_at.line;
    return by_key ? by_key : by_line ? by_line : left->key_at.column - right->key_at.column;
}

static bool check_unique_keys(const Parser *parser, const Node *map) {
    const Node **entries = memory_alloc(parser->arena->memory, map->count, sizeof *entries);
    if (!entries) return fail_no_memory(parser->error);
    int count = 0;
    FOR_CHILDREN (entry, map) entries[count++] = entry;
    qsort(entries, count, sizeof *entries, compare_entries);
    bool unique = true;
    for (int i = 1; unique && i < count; i++)
        if (!strcmp(entries[i]->key, entries[i - 1]->key))
            unique = fail_at(parser->error, entries[i]->key_at, "duplicate key `%s`: it is also on line %d",
                             entries[i]->key, entries[i - 1]->key_at.line);
    memory_free(parser->arena->memory, entries);
    return unique;
}

/* YAML's `<<: *other` supplies the keys that a map lacks. */
static bool merge_keys(const Parser *parser, Node *map) {
    const Node *merged = node_child(map, "<<");
    if (merged) node_remove(map, merged);
    FOR_ITEMS (source, merged) {
        if (source->type != NODE_MAP) return fail_at(parser->error, source->at, "`<<` merges maps only");
        FOR_CHILDREN (entry, source) {
            if (node_child(map, entry->key)) continue;
            Node *copy = node_add(map, entry->key, node_copy(parser->arena, entry));
            if (!copy) return fail_no_memory(parser->error);
        }
    }
    return true;
}

static Node *read_node(Parser *parser, int depth);

static bool read_children(Parser *parser, Node *parent, int depth) {
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT) return true;
        if (parser->event.type == YAML_MAPPING_END_EVENT)
            return check_unique_keys(parser, parent) && merge_keys(parser, parent);
        Node *key = NULL;
        if (parent->type == NODE_MAP) {
            if (!(key = read_node(parser, depth))) return false;
            if (key->type != NODE_SCALAR)
                return fail_at(parser->error, key->at, "a key cannot be %s", node_describe(key));
            if (!advance(parser)) return false;
        }
        Node *child = node_add(parent, key ? key->text : NULL, read_node(parser, depth));
        if (!child) return false;
        if (key) child->key_at = key->at;
    }
    return false;
}

static bool remember_anchor(Parser *parser, const char *name, const Node *node) {
    if (++parser->anchor_count > MAX_ANCHORS)
        return fail_at(parser->error, node->at, "more than %d anchors", MAX_ANCHORS);
    Anchor *anchor = ARENA_NEW(parser->arena, Anchor, 1);
    if (!anchor) return fail_no_memory(parser->error);
    *anchor = (Anchor){name, node, parser->anchors};
    parser->anchors = anchor;
    return true;
}

/* Reads the node that the present event starts. */
static Node *read_node(Parser *parser, int depth) {
    const yaml_event_t *event = &parser->event;
    Location at = locate(parser, event->start_mark);
    if (depth > MAX_DEPTH) return fail_at(parser->error, at, "nested more than %d deep", MAX_DEPTH), NULL;
    if (event->type == YAML_ALIAS_EVENT) return read_alias(parser, at, depth);

    bool is_scalar = event->type == YAML_SCALAR_EVENT, is_list = event->type == YAML_SEQUENCE_START_EVENT;
    const char *named = (const char *)(is_scalar ? event->data.scalar.anchor
                                       : is_list ? event->data.sequence_start.anchor
                                                 : event->data.mapping_start.anchor);
    const char *anchor = named ? arena_copy(parser->arena, named) : NULL;
    Node *node = is_scalar ? node_scalar(parser->arena, (const char *)event->data.scalar.value, at)
                           : node_new(parser->arena, is_list ? NODE_LIST : NODE_MAP, at);
    if (!node || (named && !anchor)) return fail_no_memory(parser->error), NULL;
    if (is_scalar) node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (!is_scalar && !read_children(parser, node, depth + 1)) return NULL;
    return !anchor || remember_anchor(parser, anchor, node) ? node : NULL;
}

static bool skip_to_content(Parser *parser) {
    do
        if (!advance(parser)) return false;
    while (parser->event.type == YAML_STREAM_START_EVENT || parser->event.type == YAML_DOCUMENT_START_EVENT ||
           parser->event.type == YAML_DOCUMENT_END_EVENT);
    return true;
}

static Node *read_document(Parser *parser) {
    if (!skip_to_content(parser)) return NULL;
    if (parser->event.type == YAML_STREAM_END_EVENT) {
        Node *empty = node_new(parser->arena, NODE_SCALAR, locate(parser, (yaml_mark_t){0}));
        return empty ? empty : (fail_no_memory(parser->error), NULL);
    }
    Node *root = read_node(parser, 0);
    if (!root || !skip_to_content(parser)) return NULL;
    const yaml_event_t *event = &parser->event;
    if (event->type == YAML_STREAM_END_EVENT || (event->type == YAML_SCALAR_EVENT && !event->data.scalar.length))
        return root;
    return fail_at(parser->error, locate(parser, event->start_mark),
                   "a file holds one scenario, but a second starts here"),
           NULL;
}

Node *yaml_read(Arena *arena, const char *text, const char *file, bool has_lines, Error *error) {
    Parser parser = {.arena = arena, .text = text, .file = file, .has_lines = has_lines, .error = error};
    if (!yaml_parser_initialize(&parser.yaml)) return fail_no_memory(error), NULL;
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
    Node *root = read_document(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return root;
}
