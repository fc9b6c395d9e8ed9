/* Spellwire's C interface. It is generated from crates/spellwire-ffi: do not edit it.
 *
 * - A function that can fail returns an SwStatus, and writes the cause to its last argument, which
 *   may be null. A result that the caller has no use for may be null too, unless the function does
 *   nothing else.
 * - Strings are UTF-8 and end with a zero. The library copies what it keeps.
 * - One thread at a time may use a handle; any number may share an SwRules.
 * - A struct that you fill in begins with its size, and one that you get takes its size as an
 *   argument, so that later releases can add fields. */

#ifndef SPELLWIRE_H
#define SPELLWIRE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The version of this header: the major number times 1,000,000, plus the minor times 1,000, plus
// the patch.
#define SW_VERSION 2000

// The most bytes that a packet has.
#define SW_MAX_PACKET_BYTES 1100

// What came of a call. Unless it is a panic, a call that fails has changed nothing.
enum SwStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It was done.
    SW_STATUS_OK = 0,
    // A pointer that is needed was null.
    SW_STATUS_NULL = 1,
    // An argument makes no sense, such as a number that is not finite.
    SW_STATUS_INVALID = 2,
    // A text is not UTF-8.
    SW_STATUS_NOT_UTF8 = 3,
    // The buffer is too short. Its count says how much is needed.
    SW_STATUS_SHORT_BUFFER = 4,
    // The actor, instance, task, event or connection has gone, or never was.
    SW_STATUS_GONE = 5,
    // An id belongs to other rules, or is of another kind.
    SW_STATUS_FOREIGN_ID = 6,
    // The rules have no such name.
    SW_STATUS_UNKNOWN_NAME = 7,
    // The rules or the formula have mistakes.
    SW_STATUS_BAD_RULES = 8,
    // The bytes are no save that can be loaded.
    SW_STATUS_BAD_SAVE = 9,
    // One of the limits would be passed.
    SW_STATUS_LIMIT = 10,
    // The call does not suit this handle now, as a spawn does not suit a client's world.
    SW_STATUS_NOT_ALLOWED = 11,
    // The handle is in use by a call further up the stack: this one came from a callback.
    SW_STATUS_BUSY = 12,
    // A socket, a certificate or a key could not be used, or there is no connection.
    SW_STATUS_NETWORK = 13,
    // A bug in Spellwire. The world that it happened in can only be destroyed.
    SW_STATUS_PANIC = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwStatus SwStatus;
#else
typedef uint32_t SwStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a connection stands.
enum SwClientStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The server has not answered yet.
    SW_CLIENT_STATUS_CONNECTING = 0,
    // The client is accepted, and its clock is in step.
    SW_CLIENT_STATUS_CONNECTED = 1,
    // It was refused, or the connection is over. To connect again, make another client.
    SW_CLIENT_STATUS_DISCONNECTED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwClientStatus SwClientStatus;
#else
typedef uint32_t SwClientStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What came of applying an effect, or of a command. That the rules refuse something is no error.
enum SwOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There was no activation to reach; or the effect failed, and an error event says why.
    SW_OUTCOME_NOTHING = 0,
    // The rules refused it, for a reason.
    SW_OUTCOME_REFUSED = 1,
    // The effect was instant, and has executed.
    SW_OUTCOME_EXECUTED = 2,
    // The effect became an instance, or joined one.
    SW_OUTCOME_LASTING = 3,
    // The ability started. It may have ended already.
    SW_OUTCOME_STARTED = 4,
    // The ability will be tried when its cooldown ends.
    SW_OUTCOME_QUEUED = 5,
    // Target data, a press, a release or a cancellation reached an activation.
    SW_OUTCOME_DELIVERED = 6,
    // A client predicted the command and will send it. Events with its key tell what came of it.
    SW_OUTCOME_SENT = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwOutcome SwOutcome;
#else
typedef uint32_t SwOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why an ability, an effect or a connection was refused or ended.
enum SwReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There is no reason.
    SW_REASON_NONE = 0,
    // A reason that this header has no name for.
    SW_REASON_OTHER = 1,
    // The actor does not have the ability.
    SW_REASON_NOT_GRANTED = 2,
    // A player may not ask for the ability.
    SW_REASON_NOT_ALLOWED = 3,
    // The ability is running.
    SW_REASON_ALREADY_ACTIVE = 4,
    // Another running ability, the cause, blocks it; or the target is immune to the effect.
    SW_REASON_BLOCKED = 5,
    // A condition failed that has a `message`.
    SW_REASON_MESSAGE = 6,
    // The actor has a tag, the cause, against it.
    SW_REASON_HAS_TAG = 7,
    // The actor lacks a tag, the cause.
    SW_REASON_LACKS_TAG = 8,
    // Another condition failed.
    SW_REASON_CONDITION = 9,
    // The ability has no charge.
    SW_REASON_COOLDOWN = 10,
    // The global cooldown runs.
    SW_REASON_GLOBAL_COOLDOWN = 11,
    // The actor has too little of an attribute, the cause.
    SW_REASON_COST = 12,
    // The target data lacks an actor or a point.
    SW_REASON_NO_TARGET = 13,
    // The target has gone, or the player cannot see it.
    SW_REASON_TARGET_GONE = 14,
    // The target is of the wrong team.
    SW_REASON_WRONG_TEAM = 15,
    // The target is too far away.
    SW_REASON_OUT_OF_RANGE = 16,
    // The target fails a `where` that has a `message`.
    SW_REASON_TARGET_MESSAGE = 17,
    // The target has a tag, the cause, against it.
    SW_REASON_TARGET_HAS_TAG = 18,
    // The target lacks a tag, the cause.
    SW_REASON_TARGET_LACKS_TAG = 19,
    // The target fails `where` in another way.
    SW_REASON_TARGET_CONDITION = 20,
    // The target fails the game's own check.
    SW_REASON_TARGET_CHECK = 21,
    // A task's `timeout` ran out.
    SW_REASON_TIMEOUT = 22,
    // Something broke the ability off.
    SW_REASON_INTERRUPTED = 23,
    // A cancel command asked for it.
    SW_REASON_REQUESTED = 24,
    // A new activation took its place.
    SW_REASON_RESTARTED = 25,
    // Its actor was despawned.
    SW_REASON_DESPAWNED = 26,
    // It does not fit the new rules.
    SW_REASON_RELOADED = 27,
    // One of the limits was reached.
    SW_REASON_LIMIT = 28,
    // The effect's duration or period was not above zero.
    SW_REASON_DURATION = 29,
    // The effect's stack was full.
    SW_REASON_OVERFLOW = 30,
    // The client left of its own accord.
    SW_REASON_LEFT = 31,
    // The two ends speak different versions of the protocol.
    SW_REASON_PROTOCOL_VERSION = 32,
    // The two ends loaded different rules.
    SW_REASON_DIFFERENT_RULES = 33,
    // The server takes no more clients.
    SW_REASON_SERVER_FULL = 34,
    // The server is stopping.
    SW_REASON_SERVER_STOPPED = 35,
    // The same player connected again.
    SW_REASON_REPLACED = 36,
    // Nothing was heard for too long, or the transport failed.
    SW_REASON_TIMED_OUT = 37,
    // The client sent too much.
    SW_REASON_FLOOD = 38,
    // The client's clock is far ahead.
    SW_REASON_CLOCK_AHEAD = 39,
    // The client fell too far behind.
    SW_REASON_TOO_SLOW = 40,
    // A packet made no sense.
    SW_REASON_MALFORMED = 41,
    // The server sent the client away.
    SW_REASON_KICKED = 42,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwReason SwReason;
#else
typedef uint32_t SwReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a command does with its ability.
enum SwAction
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Starts it, with or without target data.
    SW_ACTION_ACTIVATE = 0,
    // Sends target data to it, running or queued.
    SW_ACTION_AIM = 1,
    // Its key went down again.
    SW_ACTION_PRESS = 2,
    // Its key came up.
    SW_ACTION_RELEASE = 3,
    // Cancels it, running or queued.
    SW_ACTION_CANCEL = 4,
    // Starts it as the game, even if the actor's player may not ask for it.
    SW_ACTION_ACTIVATE_AS_GAME = 5,
    // Cancels it as the game.
    SW_ACTION_CANCEL_AS_GAME = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwAction SwAction;
#else
typedef uint32_t SwAction;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event reports. A later release may add types, so pass over those that you do not know.
enum SwEventType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A type that this header has no name for.
    SW_EVENT_TYPE_OTHER = 0,
    // An effect, the subject, was accepted.
    SW_EVENT_TYPE_APPLIED = 1,
    // An effect was refused, for a reason.
    SW_EVENT_TYPE_REFUSED = 2,
    // An instant or periodic effect executed.
    SW_EVENT_TYPE_EXECUTED = 3,
    // An instance ran out.
    SW_EVENT_TYPE_EXPIRED = 4,
    // An instance was removed before it ran out.
    SW_EVENT_TYPE_REMOVED = 5,
    // An ability, the subject, started.
    SW_EVENT_TYPE_ACTIVATED = 6,
    // An activation was refused, for a reason.
    SW_EVENT_TYPE_REJECTED = 7,
    // An activation paid.
    SW_EVENT_TYPE_COMMITTED = 8,
    // An activation ended normally.
    SW_EVENT_TYPE_ENDED = 9,
    // An activation was cancelled, for a reason.
    SW_EVENT_TYPE_CANCELLED = 10,
    // A cast began. The value is its seconds.
    SW_EVENT_TYPE_CAST_STARTED = 11,
    // A cast ended. The value is 1 if it ran its whole time.
    SW_EVENT_TYPE_CAST_STOPPED = 12,
    // A one-shot cue, the subject, with its value.
    SW_EVENT_TYPE_CUE = 13,
    // A looping cue began.
    SW_EVENT_TYPE_CUE_ADDED = 14,
    // A looping cue ended.
    SW_EVENT_TYPE_CUE_REMOVED = 15,
    // A phase, the subject, was entered.
    SW_EVENT_TYPE_PHASE = 16,
    // A client took back an activation that it had predicted.
    SW_EVENT_TYPE_CORRECTED = 17,
    // The rules asked for something that cannot be done. The event's text says what.
    SW_EVENT_TYPE_ERROR = 18,
    // A phase's task, named in the details, ran out of time.
    SW_EVENT_TYPE_TASK_TIMED_OUT = 19,
    // An `emit` step hands the game a payload to apply later. The subject is its effect, and the bytes are its name.
    SW_EVENT_TYPE_EMITTED = 20,
    // A `target` step took its data. It must be asked for.
    SW_EVENT_TYPE_TARGETED = 21,
    // An attribute went from the previous value to the value. It must be asked for.
    SW_EVENT_TYPE_ATTRIBUTE_CHANGED = 22,
    // A tag's count is now the value. It must be asked for.
    SW_EVENT_TYPE_TAG_CHANGED = 23,
    // An instance's stacks are now the value. It must be asked for.
    SW_EVENT_TYPE_STACKS_CHANGED = 24,
    // A modifier or a cost changed a base by the value. It must be asked for.
    SW_EVENT_TYPE_MODIFIED = 25,
    // The event's text explains the refusal before it. It must be asked for.
    SW_EVENT_TYPE_EXPLAINED = 26,
    // A `spawn` step made the actor, of the subject's archetype.
    SW_EVENT_TYPE_SPAWNED = 27,
    // A summon went.
    SW_EVENT_TYPE_DESPAWNED = 28,
    // The actor fired a shot, of the subject's kind. The details have its flight.
    SW_EVENT_TYPE_SHOT_LAUNCHED = 29,
    // One of the actor's shots has ended. The details say which, and where.
    SW_EVENT_TYPE_SHOT_STOPPED = 30,
    // On a client: it is accepted, and its clock is in step.
    SW_EVENT_TYPE_CONNECTED = 100,
    // On a client: the server gave it the actor, or took its actor away.
    SW_EVENT_TYPE_ASSIGNED = 101,
    // On a client: the actor came into view.
    SW_EVENT_TYPE_ACTOR_ENTERED = 102,
    // On a client: the actor left the view, or the world.
    SW_EVENT_TYPE_ACTOR_LEFT = 103,
    // On a client: later ids belong to new rules.
    SW_EVENT_TYPE_RULES_RELOADED = 104,
    // On a client: it was refused, or the connection is over, for a reason.
    SW_EVENT_TYPE_DISCONNECTED = 105,
    // The other end's game sent the event's bytes. On a server, the details name the player.
    SW_EVENT_TYPE_MESSAGE = 106,
    // On a server: the details' player was accepted. The actor is the one that it already has, if any.
    SW_EVENT_TYPE_JOINED = 107,
    // On a server: the details' player has loaded.
    SW_EVENT_TYPE_LOADED = 108,
    // On a server: the details' player left or was refused, for a reason.
    SW_EVENT_TYPE_LEFT = 109,
    // On a server: the last packet for the details' connection has been made, so its transport may close.
    SW_EVENT_TYPE_CLOSED = 110,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwEventType SwEventType;
#else
typedef uint32_t SwEventType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where the rules use an extension.
enum SwExtensionKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // `name(a, b)` in a formula. Clients call it too.
    SW_EXTENSION_KIND_FUNCTION = 0,
    // `{ call = "name" }`, on the server.
    SW_EXTENSION_KIND_STEP = 1,
    // `{ target = "actor", check = "name" }`, on the server.
    SW_EXTENSION_KIND_TARGET_CHECK = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwExtensionKind SwExtensionKind;
#else
typedef uint32_t SwExtensionKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of thing that rules define.
enum SwKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An attribute.
    SW_KIND_ATTRIBUTE = 0,
    // An effect.
    SW_KIND_EFFECT = 1,
    // An ability.
    SW_KIND_ABILITY = 2,
    // A tag, a cue or a gameplay event.
    SW_KIND_TAG = 3,
    // An archetype.
    SW_KIND_ARCHETYPE = 4,
    // A phase.
    SW_KIND_PHASE = 5,
    // A field of the context.
    SW_KIND_FIELD = 6,
    // What an `emit` step calls its shots.
    SW_KIND_SHOT = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwKind SwKind;
#else
typedef uint32_t SwKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a modifier does.
enum SwOperation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Adds before any scaling.
    SW_OPERATION_ADD = 0,
    // Scales by a fraction that sums with others.
    SW_OPERATION_INCREASE = 1,
    // Divides.
    SW_OPERATION_DIVIDE = 2,
    // Scales by a factor that compounds with others.
    SW_OPERATION_MULTIPLY = 3,
    // Adds after all scaling.
    SW_OPERATION_ADD_FINAL = 4,
    // Replaces the result.
    SW_OPERATION_OVERRIDE = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwOperation SwOperation;
#else
typedef uint32_t SwOperation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One number about an actor.
enum SwReading
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An attribute's current value.
    SW_READING_VALUE = 0,
    // An attribute's value before lasting modifiers.
    SW_READING_BASE = 1,
    // How many times it has a tag, those below it included.
    SW_READING_TAG_COUNT = 2,
    // The stacks of an effect.
    SW_READING_STACKS = 3,
    // The seconds until an effect expires.
    SW_READING_REMAINING = 4,
    // 1 if an ability is running, else 0.
    SW_READING_ACTIVE = 5,
    // How many living summons of an archetype it has.
    SW_READING_SUMMONS = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwReading SwReading;
#else
typedef uint32_t SwReading;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The optional events, as bits to combine.
enum SwReport
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None of them.
    SW_REPORT_NONE = 0,
    // Changes of attributes, tags and stacks.
    SW_REPORT_CHANGES = 1,
    // Each executed modifier, with its source.
    SW_REPORT_MODIFIERS = 2,
    // After each refusal, the condition that failed and its values.
    SW_REPORT_REASONS = 4,
    // Target data, as steps take it.
    SW_REPORT_TARGETS = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SwReport SwReport;
#else
typedef uint32_t SwReport;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A running extension's way to read the world and, in a step, to give it orders. The world carries
// those out when the step returns.
typedef struct SwCall SwCall;

// One player's end of a connection. It has no thread: on each frame, call `sw_client_update`, act on
// its world's events, and give commands to its world.
typedef struct SwClient SwClient;

// Gathers files and extensions, compiles them, and keeps what the compiler had to say.
typedef struct SwLoader SwLoader;

// An effect that has taken its snapshots of its source, to keep in a projectile and apply later.
typedef struct SwPayload SwPayload;

// A checked, compiled ruleset. Any number of threads may use it. What is made from it keeps what it
// needs, so it can be destroyed at any time.
typedef struct SwRules SwRules;

// Runs a world for many clients. It has no thread: on each tick, call `sw_server_start_tick`, act on
// its world's events, and call `sw_server_finish_tick`.
typedef struct SwServer SwServer;

// Actors, their effects and abilities, and the phase of their match.
//
// A server and a client each lend one too. A client's answers with what that client knows, predicts
// its own actor's commands, and refuses what only a server may do.
typedef struct SwWorld SwWorld;

// A truth value: 0 is false, and all else is true.
typedef uint32_t SwBool;

// The server that a client dials over QUIC. Start from `sw_dial`.
//
// Without a `server_name` or `unverified`, it dials loopback only.
typedef struct SwDial {
    // The size of this struct.
    size_t size;
    // Such as `127.0.0.1:7777`. A host's name is looked up, which blocks.
    const char *address;
    // The join token, or null.
    const char *token;
    // The name that the server's certificate must have, or null.
    const char *server_name;
    // The certificates to trust for that name, as PEM text; or null for the system's.
    const char *certificates;
    // A bad network to simulate, such as `average` or `150ms,20ms,2%`; or null.
    const char *conditions;
    // Believes any server. Whoever is on the path can then pose as it, and read the token.
    SwBool unverified;
} SwDial;

// A client's settings. Start from `sw_client_config`. A 0 stands for the default.
typedef struct SwClientConfig {
    // The size of this struct.
    size_t size;
    // The server to dial over QUIC; or null for the game's own transport.
    const struct SwDial *dial;
    // The seconds of silence after which it gives up: 30 by default.
    double timeout;
    // Sends in a second: 30 by default.
    uint32_t send_rate;
    // The optional events, as bits of `SwReport`.
    uint32_t report;
    // Whether it counts as loading until `sw_client_finish_loading`.
    SwBool manual_loading;
    // How many ticks behind the server the game draws other actors, for their cast bars.
    uint32_t interpolation_delay;
} SwClientConfig;

// Why a call failed. A function writes it only when it fails, and takes null in its place.
typedef struct SwError {
    // What the function returned.
    SwStatus status;
    // The cause, in UTF-8 and ended by a zero. A longer one is cut short.
    char message[1020];
} SwError;

// The caller's array, for a function to fill. `SW_BUFFER(array)` makes one.
//
// If it is too short, the function sets `count` to what is needed and gives
// `SW_STATUS_SHORT_BUFFER`. Text needs room for a zero at its end, which `count` includes only then.
typedef struct SwBuffer {
    // The first item. It may be null if the capacity is 0.
    void *items;
    // The size of one item as the caller knows it, so that a later release can add fields.
    size_t item_size;
    // How many items there is room for.
    size_t capacity;
    // How many items were written.
    size_t count;
} SwBuffer;

// An actor; 0 is none. Once the actor has gone, its id names nobody in that world, ever. The lower
// 32 bits are a small number that no two living actors share.
typedef uint64_t SwActor;

// A client's connection and actor.
typedef struct SwClientInfo {
    // Its own actor, or 0.
    SwActor actor;
    // The newest tick that the server has reported on: how fresh the other actors are.
    uint64_t server_tick;
    // The tick at which the player sees the other actors. Commands carry it, for lag compensation.
    uint64_t view_tick;
    // The smoothed round trip in seconds, or 0 until it is known.
    double round_trip;
    // Predicted activations that were taken back.
    uint64_t corrections;
    // Bytes sent.
    uint64_t bytes_sent;
    // Bytes received.
    uint64_t bytes_received;
    // Where the connection stands.
    SwClientStatus status;
} SwClientInfo;

// Something that rules define, such as an attribute or an ability; 0 is none. An id knows its kind
// and its rules, so one in the wrong place is refused. Rules that say the same have the same ids.
typedef uint64_t SwId;

// A position or a direction, in metres.
typedef struct SwVec3 {
    // The first axis.
    double x;
    // The second axis.
    double y;
    // The third axis.
    double z;
} SwVec3;

// Where a trace struck.
typedef struct SwHit {
    // The actor struck, or 0.
    SwActor actor;
    // The point of impact.
    struct SwVec3 point;
    // The surface's normal there.
    struct SwVec3 normal;
} SwHit;

// The rarer parts of an event. A part that it does not have is 0.
typedef struct SwEventDetails {
    // The player, on a server's own events.
    uint64_t player;
    // The connection, on a server's own events.
    uint64_t connection;
    // The task that timed out.
    uint64_t task;
    // The context's ability.
    SwId ability;
    // The context's causer.
    SwActor causer;
    // The context's source object.
    uint64_t source_object;
    // Whether `origin` is set.
    SwBool has_origin;
    // Whether `point` is set.
    SwBool has_point;
    // Whether `hit` is set.
    SwBool has_hit;
    // Tells a shot from the actor's others.
    uint32_t shot;
    // The context's origin, or where a shot starts.
    struct SwVec3 origin;
    // The point aimed at, where a shot's range ends, or where it stopped.
    struct SwVec3 point;
    // The hit result of the context or the target data.
    struct SwHit hit;
    // The speed of a shot, or of what was emitted.
    double speed;
    // The radius of a shot.
    double radius;
} SwEventDetails;

// A `[context]` field with its value. The rules say which of the three values it has.
typedef struct SwField {
    // The field.
    SwId field;
    // A number; or, for a flag, 1 if it is set.
    double number;
    // A vector.
    struct SwVec3 vector;
    // A tag.
    SwId tag;
} SwField;

// A parameter of an effect.
typedef struct SwParam {
    // Its name.
    const char *name;
    // Its value.
    double value;
} SwParam;

// Who and what is behind an effect or a cue. Start from `sw_context`; every part is optional.
typedef struct SwContext {
    // The size of this struct.
    size_t size;
    // The actor that is responsible.
    SwActor instigator;
    // The actor that did it physically: a turret, a trap.
    SwActor causer;
    // The ability that it goes back to.
    SwId ability;
    // The game's own id for the thing that it came from, such as an item; or 0.
    uint64_t source_object;
    // Where it came from.
    const struct SwVec3 *origin;
    // Where a trace struck.
    const struct SwHit *hit;
    // Further actors that took part.
    const SwActor *actors;
    // How many there are.
    size_t actor_count;
    // The ruleset's own fields.
    const struct SwField *fields;
    // How many there are.
    size_t field_count;
} SwContext;

// An effect to apply. Start from `sw_effect_spec`.
typedef struct SwEffectSpec {
    // The size of this struct.
    size_t size;
    // The effect.
    SwId effect;
    // Its source; or 0 for the actor that it is applied to.
    SwActor source;
    // Its level.
    double level;
    // How many stacks it adds.
    uint32_t stacks;
    // Its parameters.
    const struct SwParam *params;
    // How many there are.
    size_t param_count;
    // Its context, or null.
    const struct SwContext *context;
} SwEffectSpec;

// Where an extension was called from.
typedef struct SwCallInfo {
    // The size of this struct, as the library knows it.
    size_t size;
    // The attribute's actor, the effect's target or the ability's owner.
    SwActor holder;
    // The instigator.
    SwActor source;
    // The actor that the step is acting on, else the first of the targets.
    SwActor target;
    // The level of the effect or ability.
    double level;
    // `amount`.
    double amount;
    // A function's arguments.
    const double *arguments;
    // How many there are.
    size_t argument_count;
    // The point of the data that a target check is to judge, or null.
    const struct SwVec3 *point;
} SwCallInfo;

// A word that the game adds to the rules. Start from `sw_extension`.
typedef struct SwExtension {
    // The size of this struct.
    size_t size;
    // What the rules call it.
    const char *name;
    // An `SwExtensionKind`.
    uint32_t kind;
    // How many arguments a function takes.
    uint32_t arity;
    // Runs it, on the thread that called the world. A function returns its value, and a target check
    // 0 to refuse. `info` and `call` last until it returns.
    double (*callback)(void *user, const struct SwCallInfo *info, struct SwCall *call);
    // Passed to the callbacks.
    void *user;
    // If set, it is called once, when no loader, rules or world needs `user` any more. It is not
    // called if adding the extension fails.
    void (*release)(void *user);
} SwExtension;

// What holds for a whole ruleset.
typedef struct SwRulesInfo {
    // Equal for rulesets that say the same.
    uint64_t hash;
    // Steps in a second.
    uint32_t tick_rate;
    // Whether they have `[movement]`, so that actors walk.
    SwBool has_movement;
} SwRulesInfo;

// Where and how a server listens for QUIC. Start from `sw_listen`.
//
// Away from loopback it needs a certificate, and a join key or `open_to_anyone`.
typedef struct SwListen {
    // The size of this struct.
    size_t size;
    // Such as `127.0.0.1:7777`. Port 0 takes any free one.
    const char *address;
    // A certificate chain as PEM text; or null to make a certificate on the spot.
    const char *certificate;
    // Its private key as PEM text.
    const char *private_key;
    // The secret that join tokens are signed with, or null. Without one, players are numbered from 1.
    const void *join_key;
    // Its bytes: at least 32.
    size_t join_key_length;
    // The match that tokens must name, or null.
    const char *match_id;
    // Without a join key, admits anyone who can reach the address: for friends on one network.
    SwBool open_to_anyone;
} SwListen;

// A server's settings. Start from `sw_server_config`. A 0 stands for the default.
typedef struct SwServerConfig {
    // The size of this struct.
    size_t size;
    // Where to listen for QUIC; or null for the game's own transport.
    const struct SwListen *listen;
    // What the world's rolls start from.
    uint64_t seed;
    // A saved world to go on with, or null.
    const void *save;
    // Its bytes.
    size_t save_length;
    // Sends in a second: 30 by default.
    uint32_t send_rate;
    // Bytes a second for each client: 64,000 by default.
    uint32_t byte_budget;
    // Clients beyond this many are refused: 10,000 by default.
    uint32_t max_clients;
    // Whether observers learn the stacks and time left of others' effects.
    SwBool sends_effects;
    // Whether observers are kept from learning the instigator of a cue.
    SwBool hides_instigators;
    // Whether observers are kept from learning the causer of a cue.
    SwBool hides_causers;
    // The seconds of silence after which a client is dropped: 30 by default.
    double timeout;
    // The phase that waits for clients to load: the first by default.
    SwId loading_phase;
    // The seconds for which a client may hold it: 60 by default.
    double loading_timeout;
} SwServerConfig;

// A player's connection and actor.
typedef struct SwPlayerInfo {
    // The player.
    uint64_t player;
    // Its connection, or 0 if it has not joined.
    uint64_t connection;
    // Its living actor, or 0.
    SwActor actor;
    // The smoothed round trip in seconds, or 0 until it is known.
    double round_trip;
    // Bytes sent to it.
    uint64_t bytes_sent;
    // Bytes received from it.
    uint64_t bytes_received;
    // Commands that came after their tick.
    uint64_t late_commands;
} SwPlayerInfo;

// The game's own positions, walls or both. Start from `sw_space`.
//
// With `position` and `within`, the game holds the positions. Without both, the world does.
typedef struct SwSpace {
    // The size of this struct.
    size_t size;
    // Passed to the callbacks.
    void *user;
    // Writes where an actor is, and says whether it knows.
    SwBool (*position)(void *user, SwActor actor, struct SwVec3 *out);
    // Writes the actors within a radius, in any order, and returns how many there are. More may be
    // given. If they are more than `capacity`, it is called again with room for them.
    size_t (*within)(void *user,
                     const struct SwVec3 *centre,
                     double radius,
                     SwActor *found,
                     size_t capacity);
    // Optional, for lag compensation: as `position`, on the tick that a client was looking at.
    SwBool (*position_at)(void *user, SwActor actor, uint64_t tick, struct SwVec3 *out);
    // Optional: says whether a moving sphere meets a wall. If so, it writes how much of its way it
    // has gone, from 0 to 1, and the direction out of the wall.
    SwBool (*sweep)(void *user,
                    const struct SwVec3 *from,
                    const struct SwVec3 *to,
                    double radius,
                    double *fraction,
                    struct SwVec3 *normal);
    // Optional: the rules have moved an actor, or summoned one. `position` must give this from now on.
    void (*move_to)(void *user, SwActor actor, const struct SwVec3 *position);
    // Optional: the rules have turned an actor.
    void (*turn_to)(void *user, SwActor actor, const struct SwVec3 *facing);
    // Optional: called once, when the world no longer needs `user`. It is not called if setting the
    // space fails.
    void (*release)(void *user);
} SwSpace;

// Where a world stands.
typedef struct SwWorldInfo {
    // The current tick. A client's is the one that it predicts.
    uint64_t tick;
    // The time of that tick, in seconds.
    double now;
    // The current phase; 0 on a client that has not been admitted.
    SwId phase;
    // When the phase's `duration` runs out; infinite if it has none.
    double phase_ends;
} SwWorldInfo;

// An outcome, with what belongs to it.
typedef struct SwResult {
    // What came of it.
    SwOutcome outcome;
    // Why it was refused. The event has a more exact reason.
    SwReason reason;
    // Names a lasting effect's instance on its actor.
    uint32_t instance;
    // The key of a client's command.
    uint32_t key;
} SwResult;

// Target data: actors, a point, a hit result, or nothing. Start from `sw_target`.
typedef struct SwTarget {
    // The size of this struct.
    size_t size;
    // An actor, or 0.
    SwActor actor;
    // Further actors.
    const SwActor *actors;
    // How many further actors there are.
    size_t actor_count;
    // A point, or null.
    const struct SwVec3 *point;
    // A hit result, or null. It also stands for its actor and its point, if no others are given.
    const struct SwHit *hit;
    // The tick that the player was looking at, for lag compensation. A client fills in a 0.
    uint64_t view_tick;
    // For `SW_ACTION_AIM`, the key of the only activation that the data may reach; or 0.
    uint32_t key;
} SwTarget;

// An id with a number: an attribute and its value, an ability and its level, a tag and its count.
typedef struct SwAmount {
    // What is meant.
    SwId id;
    // The number.
    double value;
} SwAmount;

// An actor to spawn. Start from `sw_actor_spec`. What is left null is as the archetype has it.
typedef struct SwActorSpec {
    // The size of this struct.
    size_t size;
    // Its archetype, or 0.
    SwId archetype;
    // Its team.
    const int32_t *team;
    // Where it stands.
    const struct SwVec3 *position;
    // The way that it faces.
    const struct SwVec3 *facing;
    // It is a sphere this large.
    const double *radius;
    // What it has besides: attributes with their bases, abilities and effects with their levels, and tags.
    const struct SwAmount *extras;
    // How many extras there are.
    size_t extra_count;
} SwActorSpec;

// What an actor is and where. On a client, a part that it is not told is 0.
typedef struct SwActorInfo {
    // The archetype that it was spawned from, or 0.
    SwId archetype;
    // Who summoned it, or 0.
    SwActor summoner;
    // Where it is. On a client, where to draw it: predicted for its own actor, interpolated for others.
    struct SwVec3 position;
    // The way that it faces.
    struct SwVec3 facing;
    // It is a sphere this large.
    double radius;
    // Its team.
    int32_t team;
    // How often it has been teleported. Do not interpolate its position across a change of this.
    uint32_t jumps;
    // Whether its position is known.
    SwBool has_position;
    // Whether it holds a direction, whatever its speed.
    SwBool is_walking;
    // Whether a `displace` step is carrying it.
    SwBool is_displaced;
    // Whether it is hidden from other teams.
    SwBool is_hidden;
    // Whether shots, areas and `target` steps can take it.
    SwBool is_targetable;
    // Whether it is a wall to everyone else.
    SwBool is_solid;
} SwActorInfo;

// What to describe, and for whom. Start from `sw_describe`.
typedef struct SwDescribe {
    // The size of this struct.
    size_t size;
    // The actor whose numbers are used. On a client, its own.
    SwActor actor;
    // An ability, an effect, an attribute or an archetype; or 0 for `instance`.
    SwId subject;
    // An instance on the actor.
    uint32_t instance;
    // The actor that an ability's `target.` reads, or 0.
    SwActor target;
    // The level; or null for the one at which the actor has it.
    const double *level;
    // A text to fill in, such as a translation; or null for the definition's own.
    const char *text;
} SwDescribe;

// The numbers of a tooltip. Times are in seconds. One that does not apply, or cannot be told, is NaN.
typedef struct SwDescription {
    // The level that it is described at.
    double level;
    // The time that one charge of an ability takes to come back.
    double cooldown;
    // How many uses an ability stores.
    double charges;
    // The time of an ability's first cast.
    double cast;
    // The range of an ability's first `target` step.
    double range;
    // An effect's duration.
    double duration;
    // The time between an effect's executions.
    double period;
} SwDescription;

// The state of an ability's cooldown. Times are in seconds.
typedef struct SwCooldown {
    // The time until the ability can be used, the global cooldown included.
    double remaining;
    // How much of a button to darken: from 1 as that wait begins, to 0.
    double sweep;
    // The time until the next charge is back; 0 if none is out.
    double recharge;
    // The whole time that this charge takes.
    double duration;
    // The charges in hand.
    uint32_t charges;
    // The charges that it has when none is out.
    uint32_t max_charges;
} SwCooldown;

// Why an ability cannot be used now.
typedef struct SwDenial {
    // The ability, tag or attribute that the reason names, or 0.
    SwId cause;
    // None if it can be used.
    SwReason reason;
} SwDenial;

// A lasting effect on an actor. Times are in seconds, and infinite if it does not expire.
typedef struct SwActiveEffect {
    // The effect.
    SwId effect;
    // Who applied it last.
    SwActor source;
    // The game's own id for what it came from, or 0.
    uint64_t source_object;
    // Its level.
    double level;
    // The time until it expires.
    double remaining;
    // The duration that its latest application gave it.
    double duration;
    // Its stacks.
    uint32_t stacks;
    // Names the instance on its actor.
    uint32_t instance;
    // Whether `active_if` or `strongest` holds it back.
    SwBool is_inhibited;
} SwActiveEffect;

// A cast in progress.
typedef struct SwCast {
    // The ability.
    SwId ability;
    // How far it has come, from 0 to 1.
    double progress;
    // The seconds until it is complete. A client knows them only of its own actor, and has NaN for others.
    double remaining;
} SwCast;

// An error or a warning about rules. Its strings last until the loader builds again or is destroyed.
typedef struct SwDiagnostic {
    // The name of the file.
    const char *file;
    // What is wrong, in one line.
    const char *message;
    // The likely fix; it may be empty.
    const char *hint;
    // All of it as a compiler prints it, with the user's line and a mark under the word.
    const char *text;
    // The line, from 1; or 0 if the whole file is meant.
    size_t line;
    // The column in characters, from 1; or 0.
    size_t column;
    // False for a warning.
    SwBool is_error;
} SwDiagnostic;

// Something that happened. A field that its type does not use is 0.
typedef struct SwEvent {
    // What happened.
    SwEventType kind;
    // Why it was refused, cancelled or disconnected.
    SwReason reason;
    // Names the event when you ask for its text or its details, until the next step.
    uint64_t serial;
    // The effect's target, or the ability's owner.
    SwActor actor;
    // The effect, ability, cue, attribute, phase or archetype that it is about.
    SwId subject;
    // Who applied the effect; or the instigator of a cue or a modifier.
    SwActor source;
    // What the reason names; or the effect, else the ability, behind a cue or a modifier.
    SwId cause;
    // An amount, a new value, a count or seconds.
    double value;
    // What an attribute was before.
    double previous;
    // The key of the actor's own command, if the event follows from one.
    uint32_t key;
    // The effect's instance on the actor.
    uint32_t instance;
} SwEvent;

// A shot in flight.
typedef struct SwShot {
    // Who fired it.
    SwActor actor;
    // What its step calls it.
    SwId kind;
    // The ability that it goes back to, or 0.
    SwId ability;
    // Where it is now.
    struct SwVec3 position;
    // Where its range ends.
    struct SwVec3 end;
    // In metres a second.
    double speed;
    // It is a sphere this large.
    double radius;
    // Tells it from the actor's other shots.
    uint32_t number;
} SwShot;

// Something that must be done before a phase can end: one line of a loading screen.
typedef struct SwTask {
    // The id that it was added with.
    uint64_t id;
    // The phase that it holds.
    SwId phase;
} SwTask;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, in the form of `SW_VERSION`. It must not be older than the header.
uint32_t sw_version(void);

// Makes a client, which starts to connect. It needs the same rules as its server.
SwStatus sw_client_create(const struct SwRules *rules,
                          const struct SwClientConfig *config,
                          struct SwClient **out,
                          struct SwError *error);

// Frees a client with its world, and sets the pointer to null. Over QUIC it says goodbye once, and does not block.
SwStatus sw_client_destroy(struct SwClient **client,
                           struct SwError *error);

// Lends the world as this client knows it, for as long as the client lives. It is null if the client is.
struct SwWorld *sw_client_world(struct SwClient *client);

// Receives, predicts every tick that is due, and sends. `sw_world_events` then has what is new.
// `now` is the seconds since any fixed moment; QUIC has its own clock, and ignores it.
SwStatus sw_client_update(struct SwClient *client, double now, struct SwError *error);

// As `sw_client_update`, for a game that acts on every tick: it predicts one tick at most, and says
// whether it did. Call it until it says no, which is when it sends, and read the events after each call.
SwStatus sw_client_step(struct SwClient *client,
                        double now,
                        SwBool *out,
                        struct SwError *error);

// On the game's own transport: takes a datagram. A bad one ends the connection, and is no error here.
SwStatus sw_client_handle_packet(struct SwClient *client,
                                 double now,
                                 const void *packet,
                                 size_t length,
                                 struct SwError *error);

// On the game's own transport: the bytes of the datagram to send now. The count is 0 if none is due.
SwStatus sw_client_poll_packet(struct SwClient *client,
                               double now,
                               struct SwBuffer *out,
                               struct SwError *error);

// The client's connection and actor.
SwStatus sw_client_info(struct SwClient *client,
                        struct SwClientInfo *out,
                        size_t size,
                        struct SwError *error);

// Tells the server that this client has loaded. See `manual_loading`.
SwStatus sw_client_finish_loading(struct SwClient *client, struct SwError *error);

// Leaves. Update for a few more frames, so that the server hears of it.
SwStatus sw_client_disconnect(struct SwClient *client, struct SwError *error);

// Sends the server's game a message of its own, such as a line of chat. It comes once, and in order.
SwStatus sw_client_send_message(struct SwClient *client,
                                const void *message,
                                size_t length,
                                struct SwError *error);

// Sets the game's own input from the predicted tick on: at most 48 bytes.
SwStatus sw_client_set_game_input(struct SwClient *client,
                                  const void *input,
                                  size_t length,
                                  struct SwError *error);

// The bytes of the input that held on a recent tick, for the game to replay its own movement with.
SwStatus sw_client_game_input_at(struct SwClient *client,
                                 uint64_t tick,
                                 struct SwBuffer *out,
                                 struct SwError *error);

// An attribute of the client's own actor on a recent tick; or, for a tag, 1 if it had the tag.
SwStatus sw_client_value_at(struct SwClient *client,
                            uint64_t tick,
                            SwId id,
                            double *out,
                            struct SwError *error);

// The bytes that the server gave `sw_server_set_game_state`, and the tick at whose end that was so.
// Without any, the count and the tick are 0.
SwStatus sw_client_game_state(struct SwClient *client,
                              SwActor actor,
                              uint64_t *tick,
                              struct SwBuffer *out,
                              struct SwError *error);

// Fills a buffer of `SwEvent` with the events of the latest step of the world, its server or its
// client, oldest first. They stay until the next step, so a buffer that is too short loses none.
SwStatus sw_world_events(struct SwWorld *world, struct SwBuffer *out, struct SwError *error);

// An event as one line of text, for a log.
SwStatus sw_world_event_text(struct SwWorld *world,
                             uint64_t serial,
                             struct SwBuffer *out,
                             struct SwError *error);

// An event's reason in a few words for a player, such as `Not enough Mana` or a condition's
// `message`. It is empty unless an ability or a connection was refused or ended.
SwStatus sw_world_event_reason(struct SwWorld *world,
                               uint64_t serial,
                               struct SwBuffer *out,
                               struct SwError *error);

// The rarer parts of an event.
SwStatus sw_world_event_details(struct SwWorld *world,
                                uint64_t serial,
                                struct SwEventDetails *out,
                                size_t size,
                                struct SwError *error);

// A field of an event's context, such as a flag for a critical hit. Its `field` is 0 if it is not set.
SwStatus sw_world_event_field(struct SwWorld *world,
                              uint64_t serial,
                              SwId field,
                              struct SwField *out,
                              struct SwError *error);

// Fills a buffer of `SwActor` with those that an event aims at, or with its context's further actors.
SwStatus sw_world_event_actors(struct SwWorld *world,
                               uint64_t serial,
                               struct SwBuffer *out,
                               struct SwError *error);

// The bytes of a message, or the name that an `emit` step gives what it hands over.
SwStatus sw_world_event_bytes(struct SwWorld *world,
                              uint64_t serial,
                              struct SwBuffer *out,
                              struct SwError *error);

// What an `SW_EVENT_TYPE_EMITTED` event hands over, as a new handle to keep until it lands.
SwStatus sw_world_event_payload(struct SwWorld *world,
                                uint64_t serial,
                                struct SwPayload **out,
                                struct SwError *error);

// The rules that the call runs under, as a new handle.
SwStatus sw_call_rules(struct SwCall *call, struct SwRules **out, struct SwError *error);

// As `sw_world_read`.
SwStatus sw_call_read(struct SwCall *call,
                      SwActor actor,
                      uint32_t reading,
                      SwId id,
                      double *out,
                      struct SwError *error);

// Where an actor is.
SwStatus sw_call_position(struct SwCall *call,
                          SwActor actor,
                          struct SwVec3 *out,
                          struct SwError *error);

// Fills a buffer of `SwActor` with the current targets, or with those that a target check is to judge.
SwStatus sw_call_targets(struct SwCall *call,
                         struct SwBuffer *out,
                         struct SwError *error);

// A field of the context. Its `field` is 0 if it is not set.
SwStatus sw_call_field(struct SwCall *call, SwId field, struct SwField *out, struct SwError *error);

// Orders an effect. Without a source of its own, it has the step's.
SwStatus sw_call_apply(struct SwCall *call,
                       SwActor on,
                       const struct SwEffectSpec *spec,
                       struct SwError *error);

// Orders one modifier, with an `SwOperation`.
SwStatus sw_call_modify(struct SwCall *call,
                        SwActor on,
                        SwId attribute,
                        uint32_t operation,
                        double value,
                        struct SwError *error);

// Orders a gameplay event.
SwStatus sw_call_send(struct SwCall *call,
                      SwActor on,
                      SwId event,
                      double value,
                      struct SwError *error);

// Orders a one-shot cue.
SwStatus sw_call_cue(struct SwCall *call,
                     SwActor on,
                     SwId cue,
                     double value,
                     struct SwError *error);

// Orders an ability to start.
SwStatus sw_call_activate(struct SwCall *call, SwActor on, SwId ability, struct SwError *error);

// Orders an actor's removal, once all that is running has finished.
SwStatus sw_call_despawn(struct SwCall *call, SwActor actor, struct SwError *error);

// Changes `amount` for the steps that follow.
SwStatus sw_call_set_amount(struct SwCall *call, double amount, struct SwError *error);

// Replaces the targets for the steps that follow.
SwStatus sw_call_set_targets(struct SwCall *call,
                             const SwActor *targets,
                             size_t count,
                             struct SwError *error);

// Makes an empty loader.
SwStatus sw_loader_create(struct SwLoader **out, struct SwError *error);

// Frees a loader, and sets the pointer to null.
SwStatus sw_loader_destroy(struct SwLoader **loader, struct SwError *error);

// Copies a file from memory: rules, or a table that they import. Its name is a path such as
// `rules/mage.toml`. It replaces an earlier file of that name.
SwStatus sw_loader_add_file(struct SwLoader *loader,
                            const char *name,
                            const void *content,
                            size_t length,
                            struct SwError *error);

// Adds a function, a step or a target check that the rules may name.
SwStatus sw_loader_add_extension(struct SwLoader *loader,
                                 const struct SwExtension *extension,
                                 struct SwError *error);

// Compiles the files that were added, and reads no disk. `root` is the file or the folder to start
// from; null takes every `.toml` file.
SwStatus sw_loader_build(struct SwLoader *loader,
                         const char *root,
                         struct SwRules **out,
                         struct SwError *error);

// Compiles a file or a folder on the disk, with the loader's extensions and without its files.
SwStatus sw_loader_load(struct SwLoader *loader,
                        const char *path,
                        struct SwRules **out,
                        struct SwError *error);

// Fills a buffer of `SwDiagnostic` with the errors and then the warnings of the last build.
SwStatus sw_loader_diagnostics(struct SwLoader *loader,
                               struct SwBuffer *out,
                               struct SwError *error);

// For a login service: a token, as text, that lets a player join for so many seconds. The match may be null.
SwStatus sw_sign_token(const void *join_key,
                       size_t join_key_length,
                       const char *match_id,
                       uint64_t player,
                       double seconds,
                       struct SwBuffer *out,
                       struct SwError *error);

// Compiles one text of TOML. An `SwLoader` takes several files, and gives every mistake in full.
SwStatus sw_rules_parse(const char *toml, struct SwRules **out, struct SwError *error);

// Compiles a TOML file, or a folder of them, from the disk.
SwStatus sw_rules_load(const char *path, struct SwRules **out, struct SwError *error);

// Frees rules, and sets the pointer to null.
SwStatus sw_rules_destroy(struct SwRules **rules, struct SwError *error);

// The hash and the tick rate.
SwStatus sw_rules_info(const struct SwRules *rules,
                       struct SwRulesInfo *out,
                       size_t size,
                       struct SwError *error);

// The id of the `SwKind` with this name. If there is none, the message suggests the nearest.
SwStatus sw_rules_find(const struct SwRules *rules,
                       uint32_t kind,
                       const char *name,
                       SwId *out,
                       struct SwError *error);

// Fills a buffer of `SwId` with every id of an `SwKind`. Phases come in order, with `Abort` last.
SwStatus sw_rules_all(const struct SwRules *rules,
                      uint32_t kind,
                      struct SwBuffer *out,
                      struct SwError *error);

// The name of an id, as text.
SwStatus sw_rules_name(const struct SwRules *rules,
                       SwId id,
                       struct SwBuffer *out,
                       struct SwError *error);

// Whether `tag` is `ancestor`, or lies below it.
SwStatus sw_rules_tag_matches(const struct SwRules *rules,
                              SwId tag,
                              SwId ancestor,
                              SwBool *out,
                              struct SwError *error);

// A value of a definition's `display` table, as text; empty if there is none. Dots in the key lead
// into tables and lists: `icon`, `colours.0`.
SwStatus sw_rules_display(const struct SwRules *rules,
                          SwId id,
                          const char *key,
                          struct SwBuffer *out,
                          struct SwError *error);

// Makes a server with a world of its own.
SwStatus sw_server_create(const struct SwRules *rules,
                          const struct SwServerConfig *config,
                          struct SwServer **out,
                          struct SwError *error);

// Frees a server with its world and its socket, and sets the pointer to null. It does not block.
SwStatus sw_server_destroy(struct SwServer **server, struct SwError *error);

// Lends the server's world, for as long as the server lives. It is null if the server is.
struct SwWorld *sw_server_world(struct SwServer *server);

// Takes what has come over QUIC, and starts the next tick: timers fire, and clients' commands run.
// `sw_world_events` then has the world's events and, after them, those of the connections.
SwStatus sw_server_start_tick(struct SwServer *server, struct SwError *error);

// Ends the tick, and sends its packets or keeps them for `sw_server_poll_packet` until the next
// tick ends. `now` is the seconds since any fixed moment; QUIC has its own clock, and ignores it.
SwStatus sw_server_finish_tick(struct SwServer *server, double now, struct SwError *error);

// The address that a QUIC server listens on, as text.
SwStatus sw_server_address(struct SwServer *server, struct SwBuffer *out, struct SwError *error);

// On the game's own transport: opens a connection. The transport vouches for the player, because
// whoever connects with a player's id gets that player's actor.
SwStatus sw_server_connect(struct SwServer *server,
                           double now,
                           uint64_t player,
                           uint64_t *out,
                           struct SwError *error);

// On the game's own transport: takes a datagram. A bad one ends its connection, and is no error here.
SwStatus sw_server_handle_packet(struct SwServer *server,
                                 double now,
                                 uint64_t connection,
                                 const void *packet,
                                 size_t length,
                                 struct SwError *error);

// On the game's own transport: the bytes of the next datagram to send, and its connection. When
// there are no more, the count and the connection are 0.
SwStatus sw_server_poll_packet(struct SwServer *server,
                               uint64_t *connection,
                               struct SwBuffer *out,
                               struct SwError *error);

// On the game's own transport: tells the server that a connection has failed.
SwStatus sw_server_disconnect(struct SwServer *server, uint64_t connection, struct SwError *error);

// Sends a player away, and tells it why. Its actor stays.
SwStatus sw_server_kick(struct SwServer *server,
                        uint64_t player,
                        const char *why,
                        struct SwError *error);

// Ends every connection. Run a few more ticks, so that the clients hear of it.
SwStatus sw_server_stop(struct SwServer *server, struct SwError *error);

// Gives an actor to a player, connected or not. With 0, the player only watches.
SwStatus sw_server_assign(struct SwServer *server,
                          uint64_t player,
                          SwActor actor,
                          struct SwError *error);

// A player's connection and actor.
SwStatus sw_server_player(struct SwServer *server,
                          uint64_t player,
                          struct SwPlayerInfo *out,
                          size_t size,
                          struct SwError *error);

// Fills a buffer of `SwPlayerInfo` with the players that have joined and not left, oldest first.
SwStatus sw_server_players(struct SwServer *server, struct SwBuffer *out, struct SwError *error);

// Shows an actor in one group and no other, and has its player see that group. All start in group 0.
SwStatus sw_server_set_group(struct SwServer *server,
                             SwActor actor,
                             uint32_t group,
                             struct SwError *error);

// Shows an actor in one more group, or takes it out of that group's view.
SwStatus sw_server_show(struct SwServer *server,
                        SwActor actor,
                        uint32_t group,
                        SwBool is_shown,
                        struct SwError *error);

// Has a player see a group, wherever its actor is; or, with null, its actor's group again.
SwStatus sw_server_watch(struct SwServer *server,
                         uint64_t player,
                         const uint32_t *group,
                         struct SwError *error);

// Sends a player's game a message of this game's own. It comes once, and in order.
SwStatus sw_server_send_message(struct SwServer *server,
                                uint64_t player,
                                const void *message,
                                size_t length,
                                struct SwError *error);

// The bytes that the actor's client gave `sw_client_set_game_input` for this tick.
SwStatus sw_server_game_input(struct SwServer *server,
                              SwActor actor,
                              struct SwBuffer *out,
                              struct SwError *error);

// Sets the game's own state of an actor at the end of this tick: at most 128 bytes.
SwStatus sw_server_set_game_state(struct SwServer *server,
                                  SwActor actor,
                                  const void *state,
                                  size_t length,
                                  struct SwError *error);

// Lets the game say where actors and walls are. A space is not saved. Under rules with `[movement]`,
// a client asks only `sweep`, which must answer as the server's does.
SwStatus sw_world_set_space(struct SwWorld *world,
                            const struct SwSpace *space,
                            struct SwError *error);

// Makes an empty world. The same rules, seed and calls give the same world on every platform.
SwStatus sw_world_create(const struct SwRules *rules,
                         uint64_t seed,
                         struct SwWorld **out,
                         struct SwError *error);

// Frees a world, and sets the pointer to null. A server's or a client's goes with its owner instead.
SwStatus sw_world_destroy(struct SwWorld **world,
                          struct SwError *error);

// Ends this tick and begins the next. `sw_world_events` then has all that happened since the last step.
SwStatus sw_world_step(struct SwWorld *world,
                       struct SwError *error);

// The rules in force, as a new handle.
SwStatus sw_world_rules(struct SwWorld *world, struct SwRules **out, struct SwError *error);

// The tick, the time and the phase.
SwStatus sw_world_info(struct SwWorld *world,
                       struct SwWorldInfo *out,
                       size_t size,
                       struct SwError *error);

// A digest of the tick, the phase, the rolls to come and every actor.
SwStatus sw_world_state_hash(struct SwWorld *world, uint64_t *out, struct SwError *error);

// Chooses the optional events, with bits of `SwReport`. A client has this in its settings.
SwStatus sw_world_set_report(struct SwWorld *world, uint32_t report, struct SwError *error);

// Says whether the game carries what `emit` steps launch. If so, each raises `SW_EVENT_TYPE_EMITTED`.
SwStatus sw_world_hand_over_emits(struct SwWorld *world,
                                  SwBool hand_over,
                                  struct SwError *error);

// Starts an ability, aimed at an actor or, with 0, at nothing. A client predicts it and sends it.
SwStatus sw_world_activate(struct SwWorld *world,
                           SwActor actor,
                           SwId ability,
                           SwActor target,
                           struct SwResult *out,
                           struct SwError *error);

// Runs any `SwAction`. The target may be null. A client predicts it and sends it.
SwStatus sw_world_command(struct SwWorld *world,
                          SwActor actor,
                          SwId ability,
                          uint32_t action,
                          const struct SwTarget *target,
                          struct SwResult *out,
                          struct SwError *error);

// Grants an ability at a level, in place of the game's or the archetype's earlier grant.
SwStatus sw_world_grant(struct SwWorld *world,
                        SwActor on,
                        SwId ability,
                        double level,
                        struct SwError *error);

// Takes back the game's or the archetype's grant, and says whether there was one.
SwStatus sw_world_revoke(struct SwWorld *world,
                         SwActor on,
                         SwId ability,
                         SwBool *out,
                         struct SwError *error);

// Cancels the running abilities whose tags match.
SwStatus sw_world_interrupt(struct SwWorld *world, SwActor on, SwId tag, struct SwError *error);

// Changes the seconds that remain of a cooldown by an `SwOperation`, and says whether one was running.
SwStatus sw_world_modify_cooldown(struct SwWorld *world,
                                  SwActor on,
                                  SwId ability,
                                  uint32_t operation,
                                  double value,
                                  SwBool *out,
                                  struct SwError *error);

// Spawns an actor of an archetype, or of none if that is 0.
SwStatus sw_world_spawn(struct SwWorld *world, SwId archetype, SwActor *out, struct SwError *error);

// Spawns an actor with a team, a position or more.
SwStatus sw_world_spawn_spec(struct SwWorld *world,
                             const struct SwActorSpec *spec,
                             SwActor *out,
                             struct SwError *error);

// Removes an actor. The effects that it put on others run on.
SwStatus sw_world_despawn(struct SwWorld *world, SwActor actor, struct SwError *error);

// Whether an actor is in the world, or in a client's view.
SwStatus sw_world_contains(struct SwWorld *world,
                           SwActor actor,
                           SwBool *out,
                           struct SwError *error);

// Fills a buffer of `SwActor` with every actor, or with those in a client's view.
SwStatus sw_world_actors(struct SwWorld *world, struct SwBuffer *out, struct SwError *error);

// What an actor is and where.
SwStatus sw_world_actor_info(struct SwWorld *world,
                             SwActor actor,
                             struct SwActorInfo *out,
                             size_t size,
                             struct SwError *error);

// Tells the world where an actor is, for ranges, areas and auras.
SwStatus sw_world_set_position(struct SwWorld *world,
                               SwActor actor,
                               struct SwVec3 position,
                               struct SwError *error);

// Turns an actor.
SwStatus sw_world_set_facing(struct SwWorld *world,
                             SwActor actor,
                             struct SwVec3 facing,
                             struct SwError *error);

// Makes an actor hold a direction, at the rules' `[movement]` speed, until the next call. Zero stops.
// A client predicts it, and sends only changes.
SwStatus sw_world_walk(struct SwWorld *world,
                       SwActor actor,
                       struct SwVec3 direction,
                       struct SwError *error);

// Fills a buffer of `SwShot` with every shot in flight.
SwStatus sw_world_shots(struct SwWorld *world, struct SwBuffer *out, struct SwError *error);

// Moves an actor to a team.
SwStatus sw_world_set_team(struct SwWorld *world,
                           SwActor actor,
                           int32_t team,
                           struct SwError *error);

// Says whether a player drives an actor. A player cannot ask for server-only, passive or triggered abilities.
SwStatus sw_world_set_player(struct SwWorld *world,
                             SwActor actor,
                             SwBool is_player,
                             struct SwError *error);

// Gives an actor one count of a tag.
SwStatus sw_world_add_tag(struct SwWorld *world, SwActor on, SwId tag, struct SwError *error);

// Takes back one count of a tag that the game or the archetype gave, and says whether there was one.
SwStatus sw_world_remove_tag(struct SwWorld *world,
                             SwActor on,
                             SwId tag,
                             SwBool *out,
                             struct SwError *error);

// A tooltip: the `display` text with its formulas filled in, and the numbers. Either may be null.
SwStatus sw_world_describe(struct SwWorld *world,
                           const struct SwDescribe *request,
                           struct SwBuffer *words,
                           struct SwDescription *out,
                           size_t size,
                           struct SwError *error);

// Fills a buffer of `SwAmount` with the attributes that an ability costs. An amount that cannot be told is NaN.
SwStatus sw_world_describe_cost(struct SwWorld *world,
                                const struct SwDescribe *request,
                                struct SwBuffer *out,
                                struct SwError *error);

// How an attribute's value came about, as a few lines of text.
SwStatus sw_world_explain(struct SwWorld *world,
                          SwActor actor,
                          SwId attribute,
                          struct SwBuffer *out,
                          struct SwError *error);

// Compiles a formula and gives its value for an actor. `target.` reads the target, which may be 0.
SwStatus sw_world_evaluate(struct SwWorld *world,
                           const char *formula,
                           SwActor actor,
                           SwActor target,
                           double *out,
                           struct SwError *error);

// Applies one stack of an effect at level 1, with the actor as its own source.
SwStatus sw_world_apply(struct SwWorld *world,
                        SwActor on,
                        SwId effect,
                        struct SwResult *out,
                        struct SwError *error);

// Applies an effect with a source, a level, parameters or a context.
SwStatus sw_world_apply_spec(struct SwWorld *world,
                             SwActor on,
                             const struct SwEffectSpec *spec,
                             struct SwResult *out,
                             struct SwError *error);

// Applies an effect to several actors, and says on how many it was accepted.
SwStatus sw_world_apply_to_each(struct SwWorld *world,
                                const SwActor *actors,
                                size_t count,
                                const struct SwEffectSpec *spec,
                                size_t *out,
                                struct SwError *error);

// Makes an effect now, to apply later. The spec needs a source.
SwStatus sw_world_make(struct SwWorld *world,
                       const struct SwEffectSpec *spec,
                       struct SwPayload **out,
                       struct SwError *error);

// Applies a payload. It can be applied again.
SwStatus sw_world_apply_payload(struct SwWorld *world,
                                SwActor on,
                                const struct SwPayload *payload,
                                struct SwResult *out,
                                struct SwError *error);

// Frees a payload, and sets the pointer to null.
SwStatus sw_payload_destroy(struct SwPayload **payload, struct SwError *error);

// Removes one instance.
SwStatus sw_world_remove(struct SwWorld *world,
                         SwActor on,
                         uint32_t instance,
                         struct SwError *error);

// Removes every instance of an effect, and says how many there were. Unless they are 0, `stacks`
// takes only so many of each, and `from` only what that actor applied.
SwStatus sw_world_remove_effect(struct SwWorld *world,
                                SwActor on,
                                SwId effect,
                                uint32_t stacks,
                                SwActor from,
                                size_t *out,
                                struct SwError *error);

// Removes the effects whose `tags` or `grants` match, oldest first, and says how many. A limit of 0 takes all.
SwStatus sw_world_dispel(struct SwWorld *world,
                         SwActor on,
                         SwId tag,
                         uint32_t limit,
                         size_t *out,
                         struct SwError *error);

// Executes one `SwOperation` on an attribute's base. If `by` is 0, the actor is its own source.
SwStatus sw_world_modify(struct SwWorld *world,
                         SwActor on,
                         SwId attribute,
                         uint32_t operation,
                         double value,
                         SwActor by,
                         struct SwError *error);

// Sends a gameplay event, and gives what the handlers made of its value. If `by` is 0, the actor sends it.
SwStatus sw_world_send(struct SwWorld *world,
                       SwActor on,
                       SwId event,
                       double value,
                       SwActor by,
                       double *out,
                       struct SwError *error);

// Plays a one-shot cue. The context may be null.
SwStatus sw_world_cue(struct SwWorld *world,
                      SwActor on,
                      SwId cue,
                      double value,
                      const struct SwContext *context,
                      struct SwError *error);

// An attribute's current value. On a client, one that it is not told reads 0.
SwStatus sw_world_value(struct SwWorld *world,
                        SwActor actor,
                        SwId attribute,
                        double *out,
                        struct SwError *error);

// Any `SwReading` of an actor.
SwStatus sw_world_read(struct SwWorld *world,
                       SwActor actor,
                       uint32_t reading,
                       SwId id,
                       double *out,
                       struct SwError *error);

// The present value of an instance's parameter, such as what is left of a shield.
SwStatus sw_world_param(struct SwWorld *world,
                        SwActor actor,
                        uint32_t instance,
                        const char *name,
                        double *out,
                        struct SwError *error);

// The state of a cooldown. A client knows only its own actor's.
SwStatus sw_world_cooldown(struct SwWorld *world,
                           SwActor actor,
                           SwId ability,
                           struct SwCooldown *out,
                           size_t size,
                           struct SwError *error);

// What a press would meet now, for greying out a button. The target may be null. `words` may be null
// too, or else gets a few words for a player, such as `Not enough Mana`.
SwStatus sw_world_why_not(struct SwWorld *world,
                          SwActor actor,
                          SwId ability,
                          const struct SwTarget *target,
                          struct SwDenial *out,
                          struct SwBuffer *words,
                          struct SwError *error);

// Fills a buffer of `SwActiveEffect` with an actor's instances, oldest first.
//
// Of another actor, a client has one entry for each effect and source, without an instance or a
// level, and only if the server sends effects.
SwStatus sw_world_effects(struct SwWorld *world,
                          SwActor actor,
                          struct SwBuffer *out,
                          struct SwError *error);

// Fills a buffer of `SwCast` with an actor's casts in progress.
SwStatus sw_world_casts(struct SwWorld *world,
                        SwActor actor,
                        struct SwBuffer *out,
                        struct SwError *error);

// Fills a buffer of `SwAmount` with an actor's abilities and their levels. A client knows only its own actor's.
SwStatus sw_world_abilities(struct SwWorld *world,
                            SwActor actor,
                            struct SwBuffer *out,
                            struct SwError *error);

// Fills a buffer of `SwAmount` with an actor's tags, parents too, and their counts.
SwStatus sw_world_tags(struct SwWorld *world,
                       SwActor actor,
                       struct SwBuffer *out,
                       struct SwError *error);

// Fills a buffer of `SwId` with the looping cues on an actor, each as often as it plays.
SwStatus sw_world_looping_cues(struct SwWorld *world,
                               SwActor actor,
                               struct SwBuffer *out,
                               struct SwError *error);

// Fills a buffer of `SwTask` with the open tasks of every phase, in the order of adding.
SwStatus sw_world_tasks(struct SwWorld *world, struct SwBuffer *out, struct SwError *error);

// What to show the player of an open task.
SwStatus sw_world_task_text(struct SwWorld *world,
                            uint64_t task,
                            struct SwBuffer *out,
                            struct SwError *error);

// Adds a task that holds a phase until it is complete. If it is open for `timeout` seconds of its
// phase, the match is aborted; 0 is no timeout.
SwStatus sw_world_add_task(struct SwWorld *world,
                           uint64_t task,
                           SwId phase,
                           const char *words,
                           double timeout,
                           struct SwError *error);

// Completes a task.
SwStatus sw_world_complete_task(struct SwWorld *world, uint64_t task, struct SwError *error);

// Enters a phase at once, and drops the tasks of the current one.
SwStatus sw_world_set_phase(struct SwWorld *world, SwId phase, struct SwError *error);

// Releases the current phase from its hold. It ends once its tasks are complete.
SwStatus sw_world_advance_phase(struct SwWorld *world, struct SwError *error);

// Enters `Abort`, and drops every task.
SwStatus sw_world_abort_match(struct SwWorld *world, struct SwError *error);

// Enters the ruleset's `restart` phase, from any phase.
SwStatus sw_world_restart_match(struct SwWorld *world, struct SwError *error);

// The bytes of the whole world, which are the same on every platform.
SwStatus sw_world_save(struct SwWorld *world, struct SwBuffer *out, struct SwError *error);

// Makes a saved world again, in which every actor has its old id. The rules may have changed since.
SwStatus sw_world_load(const struct SwRules *rules,
                       const void *save,
                       size_t length,
                       struct SwWorld **out,
                       struct SwError *error);

// The bytes of one actor, with its effects, cooldowns and running abilities.
SwStatus sw_world_save_actor(struct SwWorld *world,
                             SwActor actor,
                             struct SwBuffer *out,
                             struct SwError *error);

// Brings a saved actor into this world, under a new id. No time has passed for it.
SwStatus sw_world_load_actor(struct SwWorld *world,
                             const void *save,
                             size_t length,
                             SwActor *out,
                             struct SwError *error);

// Goes on under other rules, and a server sends them to its clients. Actors keep their ids; look every
// `SwId` up again. Call it straight after a step, since events that have not been handed over are dropped.
SwStatus sw_world_reload(struct SwWorld *world,
                         const struct SwRules *rules,
                         struct SwError *error);

// What the latest load or reload dropped or altered to suit the rules, as text with a line for each.
SwStatus sw_world_misfits(struct SwWorld *world,
                          struct SwBuffer *out,
                          struct SwError *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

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

#endif  /* SPELLWIRE_H */
