#include "app/session.h"

#include "base/file.h"
#include "base/machine.h"
#include "bots/bot.h"
#include "bots/catalog.h"
#include "db/tournaments.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { TICK_MS = 25, FEWEST_DESCRIPTORS = 24, CA_FILE_LIMIT_MIB = 16 };

/* Setting up. */

static BotTraits traits_of(const char *spec) {
    const Strategy *strategy = catalog_find(spec);
    return strategy
               ? (BotTraits){strategy->thinks, strategy->keeps_memory, bot_spec_names_a_file(spec)}
               : (BotTraits){0};
}

/* No other folder may stand in for a missing one: a file of the same name there is another program.
 */
static bool check_directory(const Tournament *tournament, Error *error) {
    char *inside = string_format("%s/.", tournament->directory);
    int trouble = access(inside, X_OK) == 0 ? 0 : errno;
    free(inside);
    FOR_EACH (const Entrant, entrant, &tournament->entrants) {
        if (!trouble || entrant->withdrawn)
            continue;
        if (address_is_command(entrant->address) || traits_of(entrant->address).uses_files)
            return REFUSE_FOR(error, CAUSE_NO_DIRECTORY,
                              "%s runs in %s, which cannot be entered: %s", entrant->name,
                              tournament->directory, strerror(trouble));
    }
    return true;
}

/* Better to hear of a wrong file now than to see every HTTPS bot go absent. */
static bool check_ca_file(const char *path, Error *error) {
    char *text = path ? file_read_text(path, CA_FILE_LIMIT_MIB, error) : NULL;
    if (text && !strstr(text, "CERTIFICATE-----"))
        error_set(error, ERROR_INPUT, "%s holds no certificate", path);
    free(text);
    if (error->kind)
        error->cause = CAUSE_BAD_CA_FILE;
    return !error->kind;
}

bool session_prepare(Session *session, const Tournament *tournament, Error *error) {
    if (!tournament->finished &&
        !(check_directory(tournament, error) && check_ca_file(tournament->ca_file, error)))
        return false;
    int limit = machine_raise_file_limit();
    if (limit < FEWEST_DESCRIPTORS)
        return FAIL(error, ERROR_SYSTEM,
                    "the open-file limit of %d is too low to referee a game; raise ulimit -n",
                    limit);
    if (tournament->allowed_networks &&
        !networks_parse(tournament->allowed_networks, &session->policy.allowed, error))
        return false;
    if (!session->claims)
        session->claims = claims_open(error);
    /* What a team gave is claimed later, so that no team can keep the others from starting. */
    FOR_EACH (const Entrant, entrant, &tournament->entrants)
        if (!error->kind && !entrant->withdrawn && *entrant->address && !entrant->server)
            claims_take(session->claims, entrant->address, error);
    return !error->kind;
}

bool session_open_store(Session *session, StoreAccess access, Error *error) {
    if (!session->store)
        session->store = store_open(session->options.database, access, error);
    return session->store != NULL;
}

bool session_create(Session *session, Tournament *tournament, const GateRules *rules,
                    Error *error) {
    if (!session_prepare(session, tournament, error) ||
        !session_open_store(session, STORE_CREATE, error))
        return false;
    return tournaments_create(session->store, tournament, rules, error);
}

bool session_reopen(Session *session, const Tournament *tournament, Error *error) {
    if (!store_lock_tournament(session->store, tournament->id, error) ||
        !session_prepare(session, tournament, error))
        return false;
    return tournaments_save_running_order(session->store, tournament, error);
}

/* The loop. */

static void pass_on_notice(void *context, const Notice *notice) {
    const Observer *observer = &((const Session *)context)->options.observer;
    if (observer->notice)
        observer->notice(observer->context, notice);
}

void session_tell(const Session *session, Notice notice, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    notice.text = text_string(&text);
    pass_on_notice((void *)session, &notice);
    text_free(&text);
}

static int interrupts(const Session *session) {
    return session->options.interrupts ? *session->options.interrupts : 0;
}

bool session_is_interrupted(const Session *session) {
    return interrupts(session) > 0 || session->failure.kind;
}

void session_fail(Session *session, const Error *error) {
    error_copy(&session->failure, error);
}

void session_show_commands(const Session *session, const Tournament *tournament) {
    const Observer *observer = &session->options.observer;
    if (observer->stored_commands)
        observer->stored_commands(observer->context, tournament);
}

static void on_tick(uv_timer_t *tick) {
    Session *session = tick->data;
    if (session->writer && interrupts(session) > 1)
        writer_hurry(session->writer);
    /* Backwards, since an activity may leave. */
    for (int i = session->activities.count - 1; i >= 0; i--) {
        Activity *activity = session->activities.items[i];
        void (*call)(Activity *) =
            session_is_interrupted(session) ? activity->interrupt : activity->tick;
        if (call)
            call(activity);
    }
}

void session_start(Session *session, const Tournament *tournament) {
    const SessionOptions *options = &session->options;
    char self[PATH_MAX] = "kings";
    uv_exepath(self, &(size_t){sizeof self});
    session->program = string_copy(self);
    session->log_directory = string_format("%s-logs", options->database);
    if (options->observer.starting)
        options->observer.starting(options->observer.context);
    memory_check(uv_loop_init(&session->loop) == 0 ? &session->loop : NULL);
    session->pool = pool_open(&(RuntimeOptions){
        .loop = &session->loop,
        .claims = session->claims,
        .http = {options->trace, tournament->ca_file},
        .policy = &session->policy,
        .relays = session->relays,
        .program = session->program,
        .log_directory = session->log_directory,
        .warm_up = MILLISECONDS(options->warm_up_ms),
        .outage_wait = MILLISECONDS(tournament->outage_wait_ms),
        .traits_of = traits_of,
        .notice = pass_on_notice,
        .context = session,
    });
    if (session->store)
        session->writer = writer_start(&session->loop, session->store, pass_on_notice, session);
    uv_timer_init(&session->loop, &session->tick);
    session->tick.data = session;
    uv_timer_start(&session->tick, on_tick, TICK_MS, TICK_MS);
}

void session_join(Session *session, Activity *activity) {
    LIST_PUSH(&session->activities, activity);
}

void session_leave(Session *session, Activity *activity) {
    for (int i = session->activities.count - 1; i >= 0; i--)
        if (session->activities.items[i] == activity)
            session->activities.items[i] = session->activities.items[--session->activities.count];
    if (session->activities.count == 0)
        uv_stop(&session->loop);
}

void session_run(Session *session) {
    while (session->activities.count > 0)
        uv_run(&session->loop, UV_RUN_DEFAULT);
}

void session_wait(Session *session) {
    session_run(session);
    uv_close((uv_handle_t *)&session->tick, NULL);
    if (session->writer)
        writer_stop(session->writer);
    pool_close(session->pool);
    while (uv_run(&session->loop, UV_RUN_DEFAULT))
        continue; /* until the bots have ended */
    uv_loop_close(&session->loop);
    pool_free(session->pool);
    session->pool = NULL;
    session->writer = NULL;
    free(session->program);
    free(session->log_directory);
}

void session_close(Session *session) {
    store_close(session->store);
    claims_close(session->claims);
    relays_free(session->relays);
    free(session->policy.allowed.items);
    error_clear(&session->failure);
    free(session->activities.items);
}
