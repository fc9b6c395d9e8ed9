// Spellwire for C++17: owning types and typed ids over spellwire.h, which documents each call and
// declares the structs. It needs neither exceptions nor RTTI.
//
// Whatever can fail returns a Status or a Result. A list is written to the caller's vector, so one
// that is kept from frame to frame allocates nothing. A callback must not throw.
#ifndef SPELLWIRE_HPP
#define SPELLWIRE_HPP

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spellwire.h"

namespace spellwire {

/// Whether a call worked, and if not, why.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(SwStatus code, std::string message) : code_(code), message_(std::move(message)) {}

    explicit operator bool() const { return code_ == SW_STATUS_OK; }
    SwStatus code() const { return code_; }
    const std::string &message() const { return message_; }

    /// Prints the message and aborts, if the call failed.
    void expect() const {
        if (*this) return;
        std::fprintf(stderr, "spellwire: %s\n", message_.c_str());
        std::abort();
    }

private:
    SwStatus code_ = SW_STATUS_OK;
    std::string message_;
};

/// A status with a value. After a failure the value is empty or zero, and safe to use.
template <class T> class [[nodiscard]] Result : public Status {
public:
    Result(Status status, T value) : Status(std::move(status)), value_(std::move(value)) {}

    T &operator*() & { return value_; }
    T operator*() && { return std::move(value_); }
    T *operator->() { return &value_; }

    /// The value. It prints the message and aborts, if the call failed.
    T expect() && {
        Status::expect();
        return std::move(value_);
    }

private:
    T value_;
};

/// An id that converts to the plain number of the C structs. The default names nothing.
template <int Kind> struct Id {
    uint64_t bits = 0;

    Id() = default;
    explicit Id(uint64_t number) : bits(number) {}
    operator uint64_t() const { return bits; }
};

using ActorId = Id<-1>;
using AttributeId = Id<SW_KIND_ATTRIBUTE>;
using EffectId = Id<SW_KIND_EFFECT>;
using AbilityId = Id<SW_KIND_ABILITY>;
using TagId = Id<SW_KIND_TAG>;
using ArchetypeId = Id<SW_KIND_ARCHETYPE>;
using PhaseId = Id<SW_KIND_PHASE>;
using FieldId = Id<SW_KIND_FIELD>;

/// An argument that is a string ended by a zero.
struct Text {
    const char *chars;

    Text(const char *text) : chars(text) {}
    Text(const std::string &text) : chars(text.c_str()) {}
};

namespace detail {

template <class F, class... A> Status call(F function, A... arguments) {
    SwError error;
    return function(arguments..., &error) == SW_STATUS_OK ? Status() : Status(error.status, error.message);
}

template <class T, class Raw = T, class F, class... A> Result<T> get(F function, A... arguments) {
    Raw out{};
    Status status = call(function, arguments..., &out);
    return {std::move(status), T(out)};
}

template <class T, class F, class... A> Result<T> record(F function, A... arguments) {
    T out{};
    Status status = call(function, arguments..., &out, sizeof out);
    return {std::move(status), out};
}

template <class List, class F, class... A> Status fill(List &list, F function, A... arguments) {
    SwError error;
    for (size_t room = list.capacity();;) {
        list.resize(room);
        SwBuffer buffer = sw_buffer(list.data(), sizeof(typename List::value_type), room);
        SwStatus status = function(arguments..., &buffer, &error);
        room = buffer.count;
        if (status == SW_STATUS_SHORT_BUFFER) continue;
        list.resize(buffer.count);
        return status == SW_STATUS_OK ? Status() : Status(status, error.message);
    }
}

template <class F, class... A> Result<std::string> text(F function, A... arguments) {
    std::string out;
    Status status = fill(out, function, arguments...);
    return {std::move(status), std::move(out)};
}

template <class T, SwStatus (*destroy)(T **, SwError *)> struct Destroy {
    void operator()(T *handle) const { destroy(&handle, nullptr); }
};

template <class T, SwStatus (*destroy)(T **, SwError *)> class Owner {
public:
    /// Takes over a handle of the C interface.
    explicit Owner(T *handle = nullptr) : handle_(handle) {}
    /// The handle, for calls of the C interface.
    T *raw() const { return handle_.get(); }

private:
    std::unique_ptr<T, Destroy<T, destroy>> handle_;
};

} // namespace detail

/// A checked, compiled ruleset. What is made from it may outlive it.
class Rules : public detail::Owner<SwRules, sw_rules_destroy> {
public:
    using Owner::Owner;

    static Result<Rules> parse(Text toml) { return detail::get<Rules, SwRules *>(sw_rules_parse, toml.chars); }
    static Result<Rules> load(Text path) { return detail::get<Rules, SwRules *>(sw_rules_load, path.chars); }

    template <int Kind> Result<Id<Kind>> find(Text name) const { return detail::get<Id<Kind>, SwId>(sw_rules_find, raw(), uint32_t{Kind}, name.chars); }
    template <int Kind> Status all(std::vector<Id<Kind>> &out) const { return detail::fill(out, sw_rules_all, raw(), uint32_t{Kind}); }
    Result<AttributeId> attribute(Text name) const { return find<SW_KIND_ATTRIBUTE>(name); }
    Result<EffectId> effect(Text name) const { return find<SW_KIND_EFFECT>(name); }
    Result<AbilityId> ability(Text name) const { return find<SW_KIND_ABILITY>(name); }
    Result<TagId> tag(Text name) const { return find<SW_KIND_TAG>(name); }
    Result<ArchetypeId> archetype(Text name) const { return find<SW_KIND_ARCHETYPE>(name); }
    Result<PhaseId> phase(Text name) const { return find<SW_KIND_PHASE>(name); }
    Result<FieldId> field(Text name) const { return find<SW_KIND_FIELD>(name); }

    Result<SwRulesInfo> info() const { return detail::record<SwRulesInfo>(sw_rules_info, raw()); }
    Result<std::string> name(SwId id) const { return detail::text(sw_rules_name, raw(), id); }
    Result<std::string> display(SwId id, Text key) const { return detail::text(sw_rules_display, raw(), id, key.chars); }
    Result<bool> matches(TagId tag, TagId ancestor) const { return detail::get<bool, SwBool>(sw_rules_tag_matches, raw(), tag, ancestor); }
};

/// Gathers files from memory and the game's extensions, and compiles them.
class Loader : public detail::Owner<SwLoader, sw_loader_destroy> {
public:
    Loader() : Owner(*detail::get<SwLoader *>(sw_loader_create)) {}

    Status add_file(Text name, std::string_view content) { return detail::call(sw_loader_add_file, raw(), name.chars, content.data(), content.size()); }

    /// `function(const SwCallInfo &, SwCall *)` gives a number.
    template <class F> Status add_function(Text name, uint32_t arity, F function) { return add(SW_EXTENSION_KIND_FUNCTION, name, arity, std::move(function)); }
    /// `test(const SwCallInfo &, SwCall *)` says whether the target passes.
    template <class F> Status add_target_check(Text name, F test) { return add(SW_EXTENSION_KIND_TARGET_CHECK, name, 0, std::move(test)); }
    /// `step(const SwCallInfo &, SwCall *)` gives its orders with the `sw_call_` functions.
    template <class F> Status add_step(Text name, F step) {
        return add(SW_EXTENSION_KIND_STEP, name, 0, [run = std::move(step)](const SwCallInfo &info, SwCall *call) mutable { return run(info, call), 0; });
    }

    Result<Rules> build(Text root = nullptr) { return detail::get<Rules, SwRules *>(sw_loader_build, raw(), root.chars); }
    Result<Rules> load(Text path) { return detail::get<Rules, SwRules *>(sw_loader_load, raw(), path.chars); }
    Status diagnostics(std::vector<SwDiagnostic> &out) const { return detail::fill(out, sw_loader_diagnostics, raw()); }

private:
    template <class F> Status add(SwExtensionKind kind, Text name, uint32_t arity, F function) {
        SwExtension extension = sw_extension(kind, name.chars);
        extension.arity = arity;
        extension.user = new F(std::move(function));
        extension.callback = [](void *user, const SwCallInfo *info, SwCall *call) noexcept -> double { return (*static_cast<F *>(user))(*info, call); };
        extension.release = [](void *user) noexcept { delete static_cast<F *>(user); };
        Status status = detail::call(sw_loader_add_extension, raw(), &extension);
        if (!status) extension.release(extension.user);
        return status;
    }
};

/// An effect that has taken its snapshots, to keep in a projectile and apply later.
using Payload = detail::Owner<SwPayload, sw_payload_destroy>;

/// A world that something else owns: a World, a Server or a Client.
class WorldRef {
public:
    explicit WorldRef(SwWorld *world = nullptr) : world_(world) {}
    SwWorld *raw() const { return world_; }

    Result<Rules> rules() const { return get<Rules, SwRules *>(sw_world_rules); }
    Result<SwWorldInfo> info() const { return record<SwWorldInfo>(sw_world_info); }
    Result<uint64_t> state_hash() const { return get<uint64_t>(sw_world_state_hash); }
    Status set_report(uint32_t report) { return call(sw_world_set_report, report); }
    Status set_space(const SwSpace &space) { return call(sw_world_set_space, &space); }
    Status hand_over_emits(bool hand_over) { return call(sw_world_hand_over_emits, hand_over); }

    // Actors
    Result<ActorId> spawn(ArchetypeId archetype = {}) { return get<ActorId, SwActor>(sw_world_spawn, archetype); }
    Result<ActorId> spawn(const SwActorSpec &spec) { return get<ActorId, SwActor>(sw_world_spawn_spec, &spec); }
    Status despawn(ActorId actor) { return call(sw_world_despawn, actor); }
    Status set_position(ActorId actor, SwVec3 position) { return call(sw_world_set_position, actor, position); }
    Status set_facing(ActorId actor, SwVec3 facing) { return call(sw_world_set_facing, actor, facing); }
    Status walk(ActorId actor, SwVec3 direction) { return call(sw_world_walk, actor, direction); }
    Status set_team(ActorId actor, int32_t team) { return call(sw_world_set_team, actor, team); }
    Status set_player(ActorId actor, bool is_player) { return call(sw_world_set_player, actor, is_player); }
    Status add_tag(ActorId on, TagId tag) { return call(sw_world_add_tag, on, tag); }
    Result<bool> remove_tag(ActorId on, TagId tag) { return get<bool, SwBool>(sw_world_remove_tag, on, tag); }

    // Effects
    Result<SwResult> apply(ActorId on, EffectId effect) { return get<SwResult>(sw_world_apply, on, effect); }
    Result<SwResult> apply(ActorId on, const SwEffectSpec &spec) { return get<SwResult>(sw_world_apply_spec, on, &spec); }
    Result<SwResult> apply(ActorId on, const Payload &payload) { return get<SwResult>(sw_world_apply_payload, on, payload.raw()); }
    Result<size_t> apply_to_each(const std::vector<ActorId> &actors, const SwEffectSpec &spec) {
        return get<size_t>(sw_world_apply_to_each, reinterpret_cast<const SwActor *>(actors.data()), actors.size(), &spec);
    }
    Result<Payload> make(const SwEffectSpec &spec) { return get<Payload, SwPayload *>(sw_world_make, &spec); }
    Status remove_instance(ActorId on, uint32_t instance) { return call(sw_world_remove, on, instance); }
    Result<size_t> remove_effect(ActorId on, EffectId effect, uint32_t stacks = 0, ActorId from = {}) { return get<size_t>(sw_world_remove_effect, on, effect, stacks, from); }
    Result<size_t> dispel(ActorId on, TagId tag, uint32_t limit = 0) { return get<size_t>(sw_world_dispel, on, tag, limit); }
    Status modify(ActorId on, AttributeId attribute, SwOperation operation, double value, ActorId by = {}) { return call(sw_world_modify, on, attribute, operation, value, by); }
    Result<double> send(ActorId on, TagId event, double value = 0, ActorId by = {}) { return get<double>(sw_world_send, on, event, value, by); }
    Status cue(ActorId on, TagId cue, double value = 0, const SwContext &context = sw_context()) { return call(sw_world_cue, on, cue, value, &context); }

    // Abilities
    Result<SwResult> activate(ActorId actor, AbilityId ability, ActorId target = {}) { return get<SwResult>(sw_world_activate, actor, ability, target); }
    Result<SwResult> command(ActorId actor, AbilityId ability, SwAction action, const SwTarget &target = sw_target(0)) { return get<SwResult>(sw_world_command, actor, ability, action, &target); }
    Status grant(ActorId on, AbilityId ability, double level = 1) { return call(sw_world_grant, on, ability, level); }
    Result<bool> revoke(ActorId on, AbilityId ability) { return get<bool, SwBool>(sw_world_revoke, on, ability); }
    Status interrupt(ActorId on, TagId tag) { return call(sw_world_interrupt, on, tag); }
    Result<bool> modify_cooldown(ActorId on, AbilityId ability, SwOperation operation, double value) { return get<bool, SwBool>(sw_world_modify_cooldown, on, ability, operation, value); }

    // The events of the latest step
    Status events(std::vector<SwEvent> &out) const { return fill(out, sw_world_events); }
    Result<std::string> text(const SwEvent &event) const { return words(sw_world_event_text, event.serial); }
    Result<std::string> reason_text(const SwEvent &event) const { return words(sw_world_event_reason, event.serial); }
    Result<std::string> bytes(const SwEvent &event) const { return words(sw_world_event_bytes, event.serial); }
    Result<SwEventDetails> details(const SwEvent &event) const { return record<SwEventDetails>(sw_world_event_details, event.serial); }
    Result<SwField> field(const SwEvent &event, FieldId field) const { return get<SwField>(sw_world_event_field, event.serial, field); }
    Status actors(const SwEvent &event, std::vector<ActorId> &out) const { return fill(out, sw_world_event_actors, event.serial); }
    Result<Payload> payload(const SwEvent &event) const { return get<Payload, SwPayload *>(sw_world_event_payload, event.serial); }

    // The HUD
    Result<bool> contains(ActorId actor) const { return get<bool, SwBool>(sw_world_contains, actor); }
    Result<SwActorInfo> actor(ActorId actor) const { return record<SwActorInfo>(sw_world_actor_info, actor); }
    Result<double> value(ActorId actor, AttributeId attribute) const { return get<double>(sw_world_value, actor, attribute); }
    Result<double> read(ActorId actor, SwReading reading, SwId id) const { return get<double>(sw_world_read, actor, reading, id); }
    Result<bool> has_tag(ActorId actor, TagId tag) const { return get<bool, double>(sw_world_read, actor, SW_READING_TAG_COUNT, tag); }
    Result<double> param(ActorId actor, uint32_t instance, Text name) const { return get<double>(sw_world_param, actor, instance, name.chars); }
    Result<SwCooldown> cooldown(ActorId actor, AbilityId ability) const { return record<SwCooldown>(sw_world_cooldown, actor, ability); }
    Status actors(std::vector<ActorId> &out) const { return fill(out, sw_world_actors); }
    Status effects(ActorId actor, std::vector<SwActiveEffect> &out) const { return fill(out, sw_world_effects, actor); }
    Status casts(ActorId actor, std::vector<SwCast> &out) const { return fill(out, sw_world_casts, actor); }
    Status abilities(ActorId actor, std::vector<SwAmount> &out) const { return fill(out, sw_world_abilities, actor); }
    Status tags(ActorId actor, std::vector<SwAmount> &out) const { return fill(out, sw_world_tags, actor); }
    Status looping_cues(ActorId actor, std::vector<TagId> &out) const { return fill(out, sw_world_looping_cues, actor); }
    Status shots(std::vector<SwShot> &out) const { return fill(out, sw_world_shots); }
    Result<SwDenial> why_not(ActorId actor, AbilityId ability, const SwTarget &target = sw_target(0)) const {
        SwDenial denial{};
        Status status = call(sw_world_why_not, actor, ability, &target, &denial, nullptr);
        return {std::move(status), denial};
    }
    Result<std::string> why_not_text(ActorId actor, AbilityId ability, const SwTarget &target = sw_target(0)) const {
        SwDenial denial;
        return words(sw_world_why_not, actor, ability, &target, &denial);
    }
    Result<std::string> tooltip(const SwDescribe &request) const {
        return words([&](SwWorld *world, SwBuffer *out, SwError *error) { return sw_world_describe(world, &request, out, nullptr, 0, error); });
    }
    Result<SwDescription> describe(const SwDescribe &request) const { return record<SwDescription>(sw_world_describe, &request, nullptr); }
    Status cost(const SwDescribe &request, std::vector<SwAmount> &out) const { return fill(out, sw_world_describe_cost, &request); }
    Result<std::string> explain(ActorId actor, AttributeId attribute) const { return words(sw_world_explain, actor, attribute); }
    Result<double> evaluate(Text formula, ActorId actor, ActorId target = {}) const { return get<double>(sw_world_evaluate, formula.chars, actor, target); }

    // Phases
    Status tasks(std::vector<SwTask> &out) const { return fill(out, sw_world_tasks); }
    Result<std::string> text(const SwTask &task) const { return words(sw_world_task_text, task.id); }
    Status add_task(uint64_t task, PhaseId phase, Text text, double timeout = 0) { return call(sw_world_add_task, task, phase, text.chars, timeout); }
    Status complete_task(uint64_t task) { return call(sw_world_complete_task, task); }
    Status advance_phase() { return call(sw_world_advance_phase); }
    Status set_phase(PhaseId phase) { return call(sw_world_set_phase, phase); }
    Status abort_match() { return call(sw_world_abort_match); }
    Status restart_match() { return call(sw_world_restart_match); }

    // Saves, whose bytes are held in strings
    Result<std::string> save() const { return words(sw_world_save); }
    Result<std::string> save_actor(ActorId actor) const { return words(sw_world_save_actor, actor); }
    Result<ActorId> load_actor(std::string_view save) { return get<ActorId, SwActor>(sw_world_load_actor, save.data(), save.size()); }
    Status reload(const Rules &rules) { return call(sw_world_reload, rules.raw()); }
    Result<std::string> misfits() const { return words(sw_world_misfits); }

protected:
    SwWorld *world_;

private:
    template <class F, class... A> Status call(F f, A... a) const { return detail::call(f, world_, a...); }
    template <class T, class Raw = T, class F, class... A> Result<T> get(F f, A... a) const { return detail::get<T, Raw>(f, world_, a...); }
    template <class T, class F, class... A> Result<T> record(F f, A... a) const { return detail::record<T>(f, world_, a...); }
    template <class List, class F, class... A> Status fill(List &list, F f, A... a) const { return detail::fill(list, f, world_, a...); }
    template <class F, class... A> Result<std::string> words(F f, A... a) const { return detail::text(f, world_, a...); }
};

/// A world that stands alone.
class World : public WorldRef {
public:
    explicit World(SwWorld *world = nullptr) : WorldRef(world) {}
    World(World &&other) noexcept : WorldRef(std::exchange(other.world_, nullptr)) {}
    World &operator=(World &&other) noexcept { return std::swap(world_, other.world_), *this; }
    ~World() { sw_world_destroy(&world_, nullptr); }

    static Result<World> create(const Rules &rules, uint64_t seed) { return detail::get<World, SwWorld *>(sw_world_create, rules.raw(), seed); }
    static Result<World> load(const Rules &rules, std::string_view save) { return detail::get<World, SwWorld *>(sw_world_load, rules.raw(), save.data(), save.size()); }

    /// Ends this tick and begins the next, and gives all that happened since the last step.
    Status step(std::vector<SwEvent> &out) {
        Status status = detail::call(sw_world_step, world_);
        return status ? events(out) : (out.clear(), status);
    }
};

/// Runs a world for many clients.
class Server : public detail::Owner<SwServer, sw_server_destroy> {
public:
    using Owner::Owner;

    static Result<Server> create(const Rules &rules, const SwServerConfig &config) { return detail::get<Server, SwServer *>(sw_server_create, rules.raw(), &config); }
    static Result<std::string> sign_token(std::string_view join_key, uint64_t player, double seconds, Text match_id = nullptr) {
        return detail::text(sw_sign_token, join_key.data(), join_key.size(), match_id.chars, player, seconds);
    }

    WorldRef world() const { return WorldRef(sw_server_world(raw())); }
    Result<std::string> address() const { return detail::text(sw_server_address, raw()); }
    Status start_tick(std::vector<SwEvent> &out) {
        Status status = detail::call(sw_server_start_tick, raw());
        return status ? world().events(out) : (out.clear(), status);
    }
    Status finish_tick(double now) { return detail::call(sw_server_finish_tick, raw(), now); }

    // Players
    Status assign(uint64_t player, ActorId actor) { return detail::call(sw_server_assign, raw(), player, actor); }
    Result<SwPlayerInfo> player(uint64_t player) const { return detail::record<SwPlayerInfo>(sw_server_player, raw(), player); }
    Status players(std::vector<SwPlayerInfo> &out) const { return detail::fill(out, sw_server_players, raw()); }
    Status kick(uint64_t player, Text why) { return detail::call(sw_server_kick, raw(), player, why.chars); }
    Status stop() { return detail::call(sw_server_stop, raw()); }
    Status set_group(ActorId actor, uint32_t group) { return detail::call(sw_server_set_group, raw(), actor, group); }
    Status show(ActorId actor, uint32_t group, bool is_shown = true) { return detail::call(sw_server_show, raw(), actor, group, is_shown); }
    Status watch(uint64_t player, std::optional<uint32_t> group) { return detail::call(sw_server_watch, raw(), player, group ? &*group : nullptr); }
    Status send_message(uint64_t player, std::string_view bytes) { return detail::call(sw_server_send_message, raw(), player, bytes.data(), bytes.size()); }
    Status game_input(ActorId actor, std::string &out) const { return detail::fill(out, sw_server_game_input, raw(), actor); }
    Status set_game_state(ActorId actor, std::string_view bytes) { return detail::call(sw_server_set_game_state, raw(), actor, bytes.data(), bytes.size()); }

    // The game's own transport
    Result<uint64_t> connect(double now, uint64_t player) { return detail::get<uint64_t>(sw_server_connect, raw(), now, player); }
    Status disconnect(uint64_t connection) { return detail::call(sw_server_disconnect, raw(), connection); }
    Status handle_packet(double now, uint64_t connection, std::string_view packet) { return detail::call(sw_server_handle_packet, raw(), now, connection, packet.data(), packet.size()); }
    /// The connection to send the packet to, or 0 when there are no more.
    Result<uint64_t> poll_packet(std::string &packet) {
        uint64_t connection = 0;
        Status status = detail::fill(packet, sw_server_poll_packet, raw(), &connection);
        return {std::move(status), connection};
    }
};

/// One player's end of a connection. Commands go to its world.
class Client : public detail::Owner<SwClient, sw_client_destroy> {
public:
    using Owner::Owner;

    static Result<Client> create(const Rules &rules, const SwClientConfig &config) { return detail::get<Client, SwClient *>(sw_client_create, rules.raw(), &config); }

    WorldRef world() const { return WorldRef(sw_client_world(raw())); }
    Result<SwClientInfo> info() const { return detail::record<SwClientInfo>(sw_client_info, raw()); }
    ActorId actor() const { return ActorId(info()->actor); }
    Status update(double now, std::vector<SwEvent> &out) {
        Status status = detail::call(sw_client_update, raw(), now);
        return status ? world().events(out) : (out.clear(), status);
    }
    /// Predicts one tick at most, and says whether it did.
    Result<bool> step(double now, std::vector<SwEvent> &out) {
        Result<bool> stepped = detail::get<bool, SwBool>(sw_client_step, raw(), now);
        return stepped ? Result<bool>(world().events(out), *stepped) : (out.clear(), stepped);
    }
    Status finish_loading() { return detail::call(sw_client_finish_loading, raw()); }
    Status disconnect() { return detail::call(sw_client_disconnect, raw()); }

    // The game's own data
    Status send_message(std::string_view bytes) { return detail::call(sw_client_send_message, raw(), bytes.data(), bytes.size()); }
    Status set_game_input(std::string_view bytes) { return detail::call(sw_client_set_game_input, raw(), bytes.data(), bytes.size()); }
    Status game_input_at(uint64_t tick, std::string &out) const { return detail::fill(out, sw_client_game_input_at, raw(), tick); }
    Status game_state(ActorId actor, uint64_t &tick, std::string &out) const { return detail::fill(out, sw_client_game_state, raw(), actor, &tick); }
    Result<double> value_at(uint64_t tick, SwId attribute_or_tag) const { return detail::get<double>(sw_client_value_at, raw(), tick, attribute_or_tag); }

    // The game's own transport
    Status handle_packet(double now, std::string_view packet) { return detail::call(sw_client_handle_packet, raw(), now, packet.data(), packet.size()); }
    /// The packet is empty if none is due.
    Status poll_packet(double now, std::string &packet) { return detail::fill(packet, sw_client_poll_packet, raw(), now); }
};

} // namespace spellwire

#endif
