#include <stdio.h>
#include <stdlib.h>

#include "spellwire.h"

static SwError error;

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == SW_STATUS_OK)
// The call fails with this status, and with these words in its message.
#define FAILS(call, code, words) EXPECT((call) == SW_STATUS_##code && error.status == SW_STATUS_##code && strstr(error.message, words))

static inline void expect(int holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s\nthe last error: %s\n", file, line, condition, error.message);
    exit(1);
}

static inline SwRules *load_rules(void) {
    SwRules *rules;
    OK(sw_rules_load("rules.toml", &rules, &error));
    return rules;
}

static inline SwId find(const SwRules *rules, SwKind kind, const char *name) {
    SwId id;
    OK(sw_rules_find(rules, kind, name, &id, &error));
    return id;
}
#define ID(kind, name) find(rules, SW_KIND_##kind, name)

static inline SwActor spawn(SwWorld *world, SwId archetype) {
    SwActor actor;
    OK(sw_world_spawn(world, archetype, &actor, &error));
    return actor;
}

static inline double value(SwWorld *world, SwActor actor, SwId attribute) {
    double it;
    OK(sw_world_value(world, actor, attribute, &it, &error));
    return it;
}

// Whether the latest step had an event of a kind, and the first such.
static inline int has_event(SwWorld *world, SwEventType kind, SwEvent *found) {
    SwEvent events[64];
    SwBuffer buffer = SW_BUFFER(events);
    OK(sw_world_events(world, &buffer, &error));
    for (size_t i = 0; i < buffer.count; i++) {
        if (events[i].kind != kind) continue;
        *found = events[i];
        return 1;
    }
    return 0;
}

// A buffer for one answer in words, and whether that answer is these.
static inline SwBuffer *words(void) {
    static char text[4096];
    static SwBuffer buffer;
    if (!buffer.items) buffer = SW_BUFFER(text);
    return &buffer;
}

static inline int said(const char *text) {
    int is_same = words()->count == strlen(text) && !memcmp(words()->items, text, strlen(text));
    if (!is_same) fprintf(stderr, "it said: %.*s\n", (int)words()->count, (char *)words()->items);
    return is_same;
}
