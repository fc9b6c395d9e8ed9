// An SwBuffer over an array whose size the compiler knows.
#define SW_BUFFER(array) sw_buffer((array), sizeof(array)[0], sizeof(array) / sizeof(array)[0])

static inline SwBuffer sw_buffer(void *items, size_t item_size, size_t capacity) {
    SwBuffer it = {items, item_size, capacity, 0};
    return it;
}

static inline SwVec3 sw_vec3(double x, double y, double z) {
    SwVec3 it = {x, y, z};
    return it;
}

// Each of these gives a struct with its size and its defaults.
#define SW_STARTER(Type, signature, rest) \
    static inline Type signature {        \
        Type it;                          \
        memset(&it, 0, sizeof it);        \
        it.size = sizeof it;              \
        rest;                             \
        return it;                        \
    }
SW_STARTER(SwActorSpec, sw_actor_spec(SwId archetype), it.archetype = archetype)
SW_STARTER(SwEffectSpec, sw_effect_spec(SwId effect), it.effect = effect; it.level = 1; it.stacks = 1)
SW_STARTER(SwContext, sw_context(void), (void)0)
SW_STARTER(SwTarget, sw_target(SwActor actor), it.actor = actor)
SW_STARTER(SwDescribe, sw_describe(SwActor actor, SwId subject), it.actor = actor; it.subject = subject)
SW_STARTER(SwExtension, sw_extension(uint32_t kind, const char *name), it.kind = kind; it.name = name)
SW_STARTER(SwSpace, sw_space(void *user), it.user = user)
SW_STARTER(SwServerConfig, sw_server_config(void), (void)0)
SW_STARTER(SwListen, sw_listen(const char *address), it.address = address)
SW_STARTER(SwClientConfig, sw_client_config(void), (void)0)
SW_STARTER(SwDial, sw_dial(const char *address), it.address = address)
#undef SW_STARTER
