#include "expect.h"

static SwRules *rules;
static SwWorld *world;
static SwActor mage, goblin;
static SwEvent event;

static void step_until(SwEventType kind) {
    for (int tick = 0; tick < 1000; tick++) {
        OK(sw_world_step(world, &error));
        if (has_event(world, kind, &event)) return;
    }
    EXPECT(!"the event");
}

static void add_file(SwLoader *loader, const char *name, const char *text) {
    OK(sw_loader_add_file(loader, name, text, strlen(text), &error));
}

static void rules_load_from_memory_with_includes_and_diagnostics(void) {
    SwLoader *loader;
    SwRules *loaded;
    SwDiagnostic found[4];
    SwBuffer buffer = SW_BUFFER(found);
    OK(sw_loader_create(&loader, &error));
    add_file(loader, "rules/main.toml", "include = ['heroes/**/*.toml']\nattributes.Health = 100");
    add_file(loader, "rules\\heroes\\mage\\cut.toml", "\neffects.Cut.modifiers = [{ attribute = 'Helth', add = -1 }]");
    FAILS(sw_loader_build(loader, "rules", &loaded, &error), BAD_RULES, "Helth");
    OK(sw_loader_diagnostics(loader, &buffer, &error));
    EXPECT(!loaded && found[0].is_error && found[0].line == 2 && strstr(found[0].hint, "Health"));
    EXPECT(!strcmp(found[0].file, "rules/heroes/mage/cut.toml"));

    add_file(loader, "rules/heroes/mage/cut.toml", "effects.Cut.modifiers = [{ attribute = 'Health', add = -1 }]");
    const char *roots[] = {"rules", "rules/", "rules/main.toml", NULL};
    for (int i = 0; i < 4; i++) {
        OK(sw_loader_build(loader, roots[i], &loaded, &error));
        OK(sw_rules_name(loaded, find(loaded, SW_KIND_EFFECT, "Cut"), words(), &error));
        EXPECT(said("Cut"));
        OK(sw_rules_destroy(&loaded, &error));
    }
    FAILS(sw_loader_build(loader, "elsewhere", &loaded, &error), BAD_RULES, "elsewhere");
    OK(sw_loader_destroy(&loader, &error));
}

static void a_cast_shows_in_events_and_on_the_hud(void) {
    SwId ignite = ID(ABILITY, "Ignite"), burn = ID(EFFECT, "Burn");
    SwResult result;
    OK(sw_world_set_report(world, SW_REPORT_CHANGES, &error));
    OK(sw_world_activate(world, mage, ignite, goblin, &result, &error));
    EXPECT(result.outcome == SW_OUTCOME_STARTED);
    step_until(SW_EVENT_TYPE_CAST_STARTED);
    EXPECT(event.actor == mage && event.subject == ignite && event.value == 0.5);

    SwCast casts[2];
    SwBuffer buffer = SW_BUFFER(casts);
    OK(sw_world_casts(world, mage, &buffer, &error));
    EXPECT(buffer.count == 1 && casts[0].ability == ignite && casts[0].progress > 0.03 && casts[0].progress < 0.04);

    step_until(SW_EVENT_TYPE_APPLIED);
    EXPECT(event.actor == goblin && event.subject == burn && event.source == mage);
    OK(sw_world_event_text(world, event.serial, words(), &error));
    EXPECT(said("#1: Burn applied by #0"));
    SwActiveEffect effects[2];
    buffer = SW_BUFFER(effects);
    OK(sw_world_effects(world, goblin, &buffer, &error));
    EXPECT(buffer.count == 1 && effects[0].instance == event.instance && effects[0].remaining == 3);
    EXPECT(has_event(world, SW_EVENT_TYPE_CUE, &event) && event.value == 5 && event.cause == burn && event.source == mage);
    EXPECT(has_event(world, SW_EVENT_TYPE_CAST_STOPPED, &event) && event.value == 1);
    EXPECT(has_event(world, SW_EVENT_TYPE_ATTRIBUTE_CHANGED, &event) && event.previous == 50 && event.value == 40);

    SwCooldown cooldown;
    OK(sw_world_cooldown(world, mage, ignite, &cooldown, sizeof cooldown, &error));
    EXPECT(cooldown.remaining == 1.5 && cooldown.sweep == 1 && cooldown.charges == 0);
    double count;
    OK(sw_world_read(world, goblin, SW_READING_TAG_COUNT, ID(TAG, "Debuff"), &count, &error));
    EXPECT(count == 1);
    step_until(SW_EVENT_TYPE_EXPIRED);
    EXPECT(value(world, goblin, ID(ATTRIBUTE, "Health")) == 80);
}

static void a_refusal_names_its_cause(void) {
    SwDenial denial;
    SwResult result;
    OK(sw_world_why_not(world, mage, ID(ABILITY, "Meteor"), NULL, &denial, words(), &error));
    EXPECT(denial.reason == SW_REASON_COST && denial.cause == ID(ATTRIBUTE, "Mana") && said("Not enough Mana"));
    OK(sw_world_activate(world, mage, ID(ABILITY, "Meteor"), 0, &result, &error));
    EXPECT(result.outcome == SW_OUTCOME_REFUSED && result.reason == SW_REASON_COST);
    step_until(SW_EVENT_TYPE_REJECTED);
    OK(sw_world_event_reason(world, event.serial, words(), &error));
    EXPECT(event.cause == denial.cause && said("Not enough Mana"));
}

static void tooltips_are_filled_in(void) {
    SwDescribe request = sw_describe(mage, ID(ABILITY, "Ignite"));
    SwDescription numbers;
    OK(sw_world_describe(world, &request, words(), &numbers, sizeof numbers, &error));
    EXPECT(said("Costs a fifth of 50.") && numbers.cast == 0.5 && numbers.range == 30 && numbers.period != numbers.period);
    SwAmount cost[2];
    SwBuffer buffer = SW_BUFFER(cost);
    OK(sw_world_describe_cost(world, &request, &buffer, &error));
    EXPECT(buffer.count == 1 && cost[0].id == ID(ATTRIBUTE, "Mana") && cost[0].value == 10);
    OK(sw_rules_display(rules, request.subject, "colours.1", words(), &error));
    EXPECT(said("gold"));
}

static void one_of_two_like_instances_can_be_removed(void) {
    SwResult weak, strong;
    SwParam bonus = {"Bonus", 4};
    SwEffectSpec ward = sw_effect_spec(ID(EFFECT, "Ward"));
    OK(sw_world_apply_spec(world, mage, &ward, &weak, &error));
    ward.params = &bonus;
    ward.param_count = 1;
    OK(sw_world_apply_spec(world, mage, &ward, &strong, &error));
    SwDescribe request = sw_describe(mage, 0);
    request.instance = strong.instance;
    OK(sw_world_describe(world, &request, words(), NULL, 0, &error));
    EXPECT(said("Adds 4 armor."));
    OK(sw_world_remove(world, mage, strong.instance, &error));
    EXPECT(value(world, mage, ID(ATTRIBUTE, "Armor")) == 11);
    FAILS(sw_world_remove(world, mage, strong.instance, &error), GONE, "");
}

static void a_context_travels_with_its_cue(void) {
    SwVec3 origin = {1, 2, 3};
    SwField critical = {ID(FIELD, "critical"), 1, {0, 0, 0}, 0}, read;
    SwContext context = sw_context();
    context.origin = &origin;
    context.source_object = 77;
    context.fields = &critical;
    context.field_count = 1;
    OK(sw_world_cue(world, goblin, ID(TAG, "Cue.Hit"), 9, &context, &error));
    step_until(SW_EVENT_TYPE_CUE);
    SwEventDetails details;
    OK(sw_world_event_details(world, event.serial, &details, sizeof details, &error));
    OK(sw_world_event_field(world, event.serial, critical.field, &read, &error));
    EXPECT(details.has_origin && details.origin.z == 3 && details.source_object == 77 && read.number == 1);
}

static void the_game_can_carry_a_projectile(void) {
    SwPayload *arrow;
    OK(sw_world_hand_over_emits(world, 1, &error));
    OK(sw_world_activate(world, mage, ID(ABILITY, "Shoot"), goblin, NULL, &error));
    step_until(SW_EVENT_TYPE_EMITTED);
    OK(sw_world_event_bytes(world, event.serial, words(), &error));
    EXPECT(said("Arrow"));
    OK(sw_world_event_payload(world, event.serial, &arrow, &error));
    OK(sw_world_step(world, &error));
    OK(sw_world_apply_payload(world, goblin, arrow, NULL, &error));
    EXPECT(value(world, goblin, ID(ATTRIBUTE, "Health")) == 80);
    OK(sw_payload_destroy(&arrow, &error));
}

static void an_actor_walks(void) {
    SwActorInfo info;
    OK(sw_world_walk(world, goblin, sw_vec3(2, 0, 0), &error));
    for (int tick = 0; tick < 60; tick++) OK(sw_world_step(world, &error));
    OK(sw_world_actor_info(world, goblin, &info, sizeof info, &error));
    EXPECT(info.position.x > 5.8 && info.position.x < 6.1 && info.is_walking && info.archetype == ID(ARCHETYPE, "Goblin"));
}

// More than the library's first guess at the room that `within` needs.
enum { CROWD = 300 };
static SwActor crowd[CROWD];
static int releases;

static void count_release(void *user) { ++*(int *)user; }

static SwBool position(void *user, SwActor actor, SwVec3 *out) {
    (void)user;
    *out = sw_vec3(actor == goblin ? 99 : 0, 0, 0);
    return 1;
}

static size_t within(void *user, const SwVec3 *centre, double radius, SwActor *found, size_t capacity) {
    (void)user, (void)centre, (void)radius;
    if (capacity >= CROWD) memcpy(found, crowd, sizeof crowd);
    return CROWD;
}

static void the_game_can_hold_the_positions(void) {
    SwSpace space = sw_space(&releases);
    space.position = position;
    space.release = count_release;
    FAILS(sw_world_set_space(world, &space, &error), NULL, "within");
    space.within = within;
    OK(sw_world_set_space(world, &space, &error));
    for (int i = 0; i < CROWD; i++) crowd[i] = spawn(world, 0);
    SwDenial denial;
    SwTarget target = sw_target(goblin);
    OK(sw_world_why_not(world, mage, ID(ABILITY, "Ignite"), &target, &denial, NULL, &error));
    EXPECT(denial.reason == SW_REASON_OUT_OF_RANGE);
    OK(sw_world_activate(world, mage, ID(ABILITY, "Nova"), 0, NULL, &error));
    EXPECT(value(world, crowd[CROWD - 1], ID(ATTRIBUTE, "Health")) == 80);
    OK(sw_world_destroy(&world, &error));
    EXPECT(releases == 1);
}

static double half(void *user, const SwCallInfo *info, SwCall *call) {
    (void)user;
    FAILS(sw_call_set_amount(call, 1, &error), NOT_ALLOWED, "only a step");
    return info->arguments[0] / 2;
}

static double not_self(void *user, const SwCallInfo *info, SwCall *call) {
    (void)user, (void)call;
    return info->target != info->holder;
}

static double add_self(void *user, const SwCallInfo *info, SwCall *call) {
    SwActor targets[2] = {info->target, info->holder};
    (void)user;
    FAILS(sw_world_step(world, &error), BUSY, "callback");
    FAILS(sw_world_destroy(&world, &error), BUSY, "callback");
    OK(sw_call_set_targets(call, targets, 2, &error));
    return 0;
}

static void extensions_run_and_are_released_once(void) {
    SwExtension extensions[] = {sw_extension(SW_EXTENSION_KIND_FUNCTION, "half"), sw_extension(SW_EXTENSION_KIND_STEP, "add_self"),
                                sw_extension(SW_EXTENSION_KIND_TARGET_CHECK, "not_self")};
    extensions[0].arity = 1;
    extensions[0].callback = half;
    extensions[1].callback = add_self;
    extensions[2].callback = not_self;
    SwLoader *loader;
    OK(sw_world_destroy(&world, &error));
    OK(sw_rules_destroy(&rules, &error));
    OK(sw_loader_create(&loader, &error));
    releases = 0;
    for (int i = 0; i < 3; i++) {
        extensions[i].user = &releases;
        extensions[i].release = count_release;
        OK(sw_loader_add_extension(loader, &extensions[i], &error));
    }
    add_file(loader, "share.toml",
             "attributes.Health = 50\narchetypes.Priest.abilities = ['Share']\n"
             "abilities.Share.steps = [{ target = 'actor', check = 'not_self' }, { call = 'add_self' },"
             " { modify = 'Health', add = 'half(20)', on = 'targets' }]");
    OK(sw_loader_build(loader, NULL, &rules, &error));
    OK(sw_loader_destroy(&loader, &error));
    OK(sw_world_create(rules, 1, &world, &error));
    SwActor priest = spawn(world, ID(ARCHETYPE, "Priest")), friend = spawn(world, 0);
    SwId share = ID(ABILITY, "Share"), health = ID(ATTRIBUTE, "Health");
    OK(sw_rules_destroy(&rules, &error));
    OK(sw_world_activate(world, priest, share, priest, NULL, &error));
    OK(sw_world_activate(world, priest, share, friend, NULL, &error));
    EXPECT(value(world, priest, health) == 60 && value(world, friend, health) == 60 && releases == 0);
    OK(sw_world_destroy(&world, &error));
    EXPECT(releases == 3);
}

static void a_task_holds_its_phase(void) {
    SwTask tasks[2];
    SwBuffer buffer = SW_BUFFER(tasks);
    SwWorldInfo info;
    OK(sw_world_add_task(world, 5, ID(PHASE, "Lobby"), "Loading the map", 0, &error));
    OK(sw_world_advance_phase(world, &error));
    OK(sw_world_step(world, &error));
    OK(sw_world_info(world, &info, sizeof info, &error));
    OK(sw_world_tasks(world, &buffer, &error));
    OK(sw_world_task_text(world, tasks[0].id, words(), &error));
    EXPECT(info.phase == ID(PHASE, "Lobby") && buffer.count == 1 && said("Loading the map"));
    OK(sw_world_complete_task(world, 5, &error));
    step_until(SW_EVENT_TYPE_PHASE);
    EXPECT(event.subject == ID(PHASE, "Fight"));
}

static void a_save_goes_on_as_the_original_does(void) {
    OK(sw_world_activate(world, mage, ID(ABILITY, "Ignite"), goblin, NULL, &error));
    SwBuffer save = sw_buffer(NULL, 1, 0);
    FAILS(sw_world_save(world, &save, &error), SHORT_BUFFER, "needed");
    save = sw_buffer(malloc(save.count), 1, save.count);
    OK(sw_world_save(world, &save, &error));
    SwWorld *copy;
    FAILS(sw_world_load(rules, save.items, save.count - 1, &copy, &error), BAD_SAVE, "");
    OK(sw_world_load(rules, save.items, save.count, &copy, &error));
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        for (int tick = 0; tick < 90; tick++) OK(sw_world_step(i ? copy : world, &error));
        OK(sw_world_state_hash(i ? copy : world, &hashes[i], &error));
    }
    EXPECT(hashes[0] == hashes[1] && value(copy, goblin, ID(ATTRIBUTE, "Health")) == 90);
    OK(sw_world_destroy(&copy, &error));
    free(save.items);

    SwActor twin;
    OK(sw_world_save_actor(world, goblin, words(), &error));
    OK(sw_world_load_actor(world, words()->items, words()->count, &twin, &error));
    EXPECT(twin != goblin && value(world, twin, ID(ATTRIBUTE, "Health")) == 90);
}

static void a_reload_keeps_actors_and_retires_ids(void) {
    SwRules *fewer;
    double health;
    OK(sw_rules_parse("attributes.Health = 100", &fewer, &error));
    OK(sw_world_modify(world, goblin, ID(ATTRIBUTE, "Health"), SW_OPERATION_ADD, -30, 0, &error));
    OK(sw_world_reload(world, fewer, &error));
    FAILS(sw_world_value(world, goblin, ID(ATTRIBUTE, "Health"), &health, &error), FOREIGN_ID, "reload");
    EXPECT(value(world, goblin, find(fewer, SW_KIND_ATTRIBUTE, "Health")) == 70);
    OK(sw_world_misfits(world, words(), &error));
    EXPECT(strstr(words()->items, "Ignite") != NULL);
    OK(sw_rules_destroy(&fewer, &error));
}

int main(void) {
    void (*tests[])(void) = {
        rules_load_from_memory_with_includes_and_diagnostics,
        a_cast_shows_in_events_and_on_the_hud,
        a_refusal_names_its_cause,
        tooltips_are_filled_in,
        one_of_two_like_instances_can_be_removed,
        a_context_travels_with_its_cue,
        the_game_can_carry_a_projectile,
        an_actor_walks,
        the_game_can_hold_the_positions,
        a_task_holds_its_phase,
        a_save_goes_on_as_the_original_does,
        a_reload_keeps_actors_and_retires_ids,
        extensions_run_and_are_released_once,
    };
    rules = load_rules();
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        OK(sw_world_create(rules, 7, &world, &error));
        mage = spawn(world, ID(ARCHETYPE, "Mage"));
        goblin = spawn(world, ID(ARCHETYPE, "Goblin"));
        tests[i]();
        OK(sw_world_destroy(&world, &error));
    }
    OK(sw_rules_destroy(&rules, &error));
    return 0;
}
