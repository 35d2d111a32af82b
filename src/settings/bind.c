#include "settings/bind.h"

#include "base/hash.h"
#include "base/suggest.h"
#include "settings/followers.h"

#include <string.h>

static const char *join_path(Arena *arena, const char *path, const char *key) {
    char *joined = arena_alloc(arena, strlen(path) + strlen(key) + 2, 1);
    if (joined) stpcpy(stpcpy(stpcpy(joined, path), path[0] ? "." : ""), key);
    return joined;
}

/* Turns `node` into a map that holds its old value under `key`, or into an empty one without a key. */
static bool wrap_in_map(const Reader *reader, Node *node, const char *key) {
    Node *inner = node_new(reader->arena, NODE_SCALAR, node->at);
    if (!inner) return fail_no_memory(reader->error);
    node_assign(inner, node);
    node_assign(node, &(Node){.type = NODE_MAP, .text = "", .at = node->at});
    if (key) node_add(node, key, inner);
    return true;
}

static void append_few_kinds(const Schema *const *kinds, Error *error) {
    enum { FEW = 12 };
    int count = 0;
    while (kinds[count]) count++;
    for (int i = 0; count <= FEW && i < count; i++)
        error_append(error, "%s%s", i ? ", " : "; the kinds are ", kinds[i]->name);
}

static const Schema *choose_kind(const Setting *setting, const Node *node, Error *error) {
    const Node *kind = node_child(node->type == NODE_MAP ? node : NULL, "kind");
    const char *name = kind ? kind->text : setting->type == SETTING_PARTS ? node->key : setting->fallback;
    const Schema *schema = name ? setting_kind(setting, name) : NULL;
    if (schema) return schema;
    Suggestion suggestion = {.typed = name ? name : ""};
    for (const Schema *const *known = setting->kinds; *known; known++) suggestion_offer(&suggestion, (*known)->name);
    fail_at(error, kind ? kind->at : node->key_at, "unknown kind `%s` in `%s`", suggestion.typed, setting->name);
    suggestion_append(&suggestion, error);
    if (suggestion_is_close(&suggestion)) return NULL;
    if (!kind) error_append(error, " (under a name of your own, add `kind`)");
    append_few_kinds(setting->kinds, error);
    return NULL;
}

const Schema *settings_expand(const Reader *reader, const Setting *setting, Node *node) {
    if (node_is_null(node) && !wrap_in_map(reader, node, NULL)) return NULL;
    bool names_kind = setting->kinds && node->type == NODE_SCALAR &&
                      (setting->type != SETTING_PARTS || setting_kind(setting, node->text));
    if (names_kind && !wrap_in_map(reader, node, "kind")) return NULL;
    const Schema *schema = setting->kinds ? choose_kind(setting, node, reader->error) : setting->schema;
    if (!schema || node->type == NODE_MAP) return schema;
    const char *key =
        node->type == NODE_LIST && schema->list_shorthand ? schema->list_shorthand : schema_shorthand(schema);
    if (key) return wrap_in_map(reader, node, key) ? schema : NULL;
    fail_at(reader->error, node->at, "`%s` must be a map of settings, not %s", node->key ? node->key : setting->name,
            node_describe(node));
    return NULL;
}

/* Reading a table's defaults takes longer than reading a part, so each table's are kept as a struct to copy. */
typedef struct Binder {
    const Reader *reader;
    struct {
        const Schema *schema;
        const void *config;
    } defaults[32];
    size_t default_count;
} Binder;

static bool read_defaults(const Reader *reader, const Schema *schema, void *config) {
    FOR_SETTINGS (setting, schema)
        if (!setting_is_container(setting) && !value_read(reader, schema, setting, NULL, config)) return false;
    return true;
}

static void *new_config(Binder *binder, const Schema *schema) {
    const Reader *reader = binder->reader;
    void *config = arena_alloc(reader->arena, 1, schema->size);
    if (!config) return null_no_memory(reader->error);
    for (size_t i = 0; i < binder->default_count; i++)
        if (binder->defaults[i].schema == schema) return memcpy(config, binder->defaults[i].config, schema->size);
    if (!read_defaults(reader, schema, config)) return NULL;
    if (binder->default_count == COUNT_OF(binder->defaults)) return config;
    binder->defaults[binder->default_count].schema = schema;
    binder->defaults[binder->default_count++].config = config;
    return new_config(binder, schema);
}

static const char *index_name(Arena *arena, int index) {
    char digits[16], *first = digits + sizeof digits;
    do *--first = (char)('0' + index % 10);
    while (index /= 10);
    return arena_copy_bytes(arena, first, (size_t)(digits + sizeof digits - first));
}

static bool bind_map(Binder *binder, const Setting *of, Part *part, Node *map);

/* `config` is where a section stands; NULL makes a new struct. */
static bool bind_part(Binder *binder, const Setting *setting, Node *node, const char *owner, const char *name,
                      void *config, Part *part) {
    const Reader *reader = binder->reader;
    const Schema *schema = settings_expand(reader, setting, node);
    if (!schema || (config && !read_defaults(reader, schema, config))) return false;
    if (!config && !(config = new_config(binder, schema))) return false;
    *part = (Part){name, name ? join_path(reader->arena, owner, name) : NULL, schema, config, node};
    if (part->path) part->path_hash = hash_text(part->path);
    return part->path ? bind_map(binder, setting, part, node) : fail_no_memory(reader->error);
}

static bool check_entry_name(const Node *entry, Error *error) {
    if (entry->key[0] && !strchr(entry->key, '.') && strlen(entry->key) < MAX_KEY_BYTES) return true;
    return fail_at(error, entry->key_at, "a name must have 1 to %d bytes and no `.`, which separates paths: `%.300s`",
                   MAX_KEY_BYTES - 1, entry->key);
}

static bool bind_parts(Binder *binder, const Setting *setting, Node *node, const char *owner, Parts *parts) {
    const Reader *reader = binder->reader;
    NodeType type = setting->type == SETTING_LIST ? NODE_LIST : NODE_MAP;
    if (node_is_null(node)) node->type = type;
    if (node->type != type)
        return fail_at(reader->error, node->at, "`%s` must be %s, not %s", setting->name,
                       type == NODE_LIST ? "a list" : "a map from names to settings", node_describe(node));
    for (const char *const *name = setting->implied; name && *name; name++)
        if (!node_child(node, *name) && !node_add(node, *name, node_new(reader->arena, NODE_MAP, node->at)))
            return fail_no_memory(reader->error);
    const char *path = join_path(reader->arena, owner, setting->name);
    *parts = (Parts){ARENA_NEW(reader->arena, Part, node->count), 0};
    if (!path || !parts->items) return fail_no_memory(reader->error);
    FOR_CHILDREN (entry, node) {
        if (type == NODE_MAP && !check_entry_name(entry, reader->error)) return false;
        const char *name = type == NODE_MAP ? entry->key : index_name(reader->arena, parts->count);
        if (!bind_part(binder, setting, entry, path, name, NULL, &parts->items[parts->count++])) return false;
    }
    return true;
}

static bool bind_container(Binder *binder, const Setting *setting, Part *owner, Node *map) {
    const Reader *reader = binder->reader;
    Node *node = node_child(map, setting->name);
    if (setting->type == SETTING_PART && !setting->fallback && (!node || node_is_null(node))) return true;
    if (!node) {
        if (!(node = node_new(reader->arena, NODE_SCALAR, part_at(owner, "")))) return fail_no_memory(reader->error);
        node->key = setting->name;
    }
    void *field = setting_field(setting, owner->config);
    if (setting->type == SETTING_SECTION) {
        Part section;
        if (!bind_part(binder, setting, node, owner->path, setting->name, field, &section)) return false;
        followers_adopt(owner, &section);
        return true;
    }
    if (setting->type == SETTING_PART) return bind_part(binder, setting, node, owner->path, setting->name, NULL, field);
    return bind_parts(binder, setting, node, owner->path, field);
}

static bool bind_value(const Reader *reader, Part *part, const Setting *setting, const Node *node) {
    if (!value_read(reader, part->schema, setting, node, part->config)) return false;
    if (!reader->parameters->count && !setting->greatest_word) return true;
    bool follows;
    return value_follows(reader, setting, node, &follows) && value_fix_parameters(reader, setting, node, part->path) &&
           (follower_set(reader->arena, part, part->schema, setting, part->config, follows ? node : NULL, false) ||
            fail_no_memory(reader->error));
}

/* Values are read in the order written, so that a later key overrides what an earlier one spread. */
static bool bind_map(Binder *binder, const Setting *of, Part *part, Node *map) {
    const Reader *reader = binder->reader;
    FOR_CHILDREN (node, map) {
        if (of->kinds && !strcmp(node->key, "kind")) continue;
        const Setting *setting = schema_find(part->schema, node->key, part->path, node->key_at, reader->error);
        if (!setting) return false;
        if (strcmp(node->key, setting->name) != 0 && node_child(map, setting->name))
            return fail_at(reader->error, node->key_at, "duplicate key `%s`: `%s` is the same", node->key,
                           setting->name);
        node->key = setting->name;
        if (!setting_is_container(setting) && !bind_value(reader, part, setting, node)) return false;
    }
    FOR_SETTINGS (setting, part->schema) {
        if (setting_is_container(setting) && !bind_container(binder, setting, part, map)) return false;
        if (setting->required && !value_is_set(setting, part->config))
            return fail_at(reader->error, part_at(part, ""), "`%s` needs `%s` (%s)", part->path, setting->name,
                           setting->help);
    }
    return true;
}

bool settings_bind(const Reader *reader, const Schema *schema, Node *root, Part *bound) {
    return bind_part(&(Binder){reader}, &(Setting){.name = schema->name, .schema = schema}, root, "", "", NULL, bound);
}

static bool clone_parts(Arena *arena, Parts *parts) {
    if (!parts->count) return true;
    Part *items = ARENA_NEW(arena, Part, parts->count);
    if (!items) return false;
    parts->items = memcpy(items, parts->items, parts->count * sizeof *items);
    for (int i = 0; i < parts->count; i++)
        if (!settings_clone(arena, &items[i])) return false;
    return true;
}

static bool clone_within(Arena *arena, const Schema *schema, void *config) {
    for (; schema; schema = schema->base)
        for (const Setting *setting = schema->settings; setting && setting->name; setting++) {
            if (!setting_is_container(setting)) continue;
            void *field = setting_field(setting, config);
            bool cloned;
            switch (setting->type) {
            case SETTING_SECTION: cloned = clone_within(arena, setting->schema, field); break;
            case SETTING_PART: cloned = settings_clone(arena, field); break;
            default: cloned = clone_parts(arena, field);
            }
            if (!cloned) return false;
        }
    return true;
}

bool settings_clone(Arena *arena, Part *part) {
    if (!part->config) return true;
    void *config = arena_alloc(arena, 1, part->schema->size);
    if (!config) return false;
    part->config = memcpy(config, part->config, part->schema->size);
    return clone_within(arena, part->schema, config);
}

typedef struct Resolver {
    Arena *arena;
    FileRenamer *rename;
    void *context;
} Resolver;

/* `config` is the owner's struct, or one of its sections. */
static Node *resolve_map(const Resolver *resolver, const Part *owner, const Schema *schema, const void *config,
                         bool with_kind);

static Node *resolve_parts(const Resolver *resolver, const Setting *setting, const Parts *parts) {
    bool named = setting->type == SETTING_PARTS;
    Node *node = node_new(resolver->arena, named ? NODE_MAP : NODE_LIST, (Location){0});
    for (const Part *part = parts->items; part < parts->items + parts->count; part++) {
        if (setting_implies(setting, part->name) && !part->node->count) continue;
        bool with_kind = setting->kinds && !(named && !strcmp(part->name, part->schema->name));
        const char *key = named ? arena_copy(resolver->arena, part->name) : NULL;
        if ((named && !key) || !node_add(node, key, resolve_map(resolver, part, part->schema, part->config, with_kind)))
            return NULL;
    }
    return node;
}

/* Quotes mean nothing round a number, and without them a resolved scenario resolves to itself. */
static Node *resolve_follower(Arena *arena, const Node *written) {
    Node *copy = node_copy(arena, written);
    if (!copy) return NULL;
    copy->quoted = false;
    FOR_CHILDREN (item, copy) item->quoted = false;
    return copy;
}

static Node *resolve_setting(const Resolver *resolver, const Part *owner, const Setting *setting, const void *config) {
    const Node *written = follower_node(owner, setting, config);
    if (written) return resolve_follower(resolver->arena, written);
    const void *field = setting_field(setting, config);
    const Part *part = field;
    switch (setting->type) {
    case SETTING_SECTION: return resolve_map(resolver, owner, setting->schema, field, false);
    case SETTING_PART: return resolve_map(resolver, part, part->schema, part->config, setting->kinds);
    case SETTING_PARTS:
    case SETTING_LIST: return resolve_parts(resolver, setting, field);
    case SETTING_FILE:
        return node_scalar(resolver->arena, resolver->rename(resolver->context, *(const char *const *)field),
                           (Location){0});
    default: return value_write(resolver->arena, setting, config);
    }
}

static bool says_nothing(const Schema *schema, const Setting *setting, const Node *value) {
    if (setting->omits_default) return !strcmp(value->text, schema_default(schema, setting));
    return !value->count && setting_is_container(setting) && setting->type != SETTING_PART;
}

static Node *resolve_map(const Resolver *resolver, const Part *owner, const Schema *schema, const void *config,
                         bool with_kind) {
    Node *map = node_new(resolver->arena, NODE_MAP, (Location){0});
    if (with_kind && !node_add(map, "kind", node_scalar(resolver->arena, schema->name, (Location){0}))) return NULL;
    FOR_SETTINGS (setting, schema) {
        if (setting->spread || !value_is_set(setting, config)) continue;
        Node *value = resolve_setting(resolver, owner, setting, config);
        if (value && says_nothing(schema, setting, value)) continue;
        if (!node_add(map, setting->name, value)) return NULL;
    }
    return map;
}

Node *settings_resolve(Arena *arena, const Part *bound, FileRenamer *rename, void *context) {
    return resolve_map(&(Resolver){arena, rename, context}, bound, bound->schema, bound->config, false);
}
