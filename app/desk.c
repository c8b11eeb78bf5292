/*
 * A request waits in the inbox for the next tick, and is then a Task: it is checked on the event
 * loop, stored on the writer's thread, and answered on the loop. The writer reads the ladder again
 * after each, so the runner has taken up a change by the time that it is acknowledged.
 */
#include "app/desk.h"

#include "app/trials.h"
#include "bots/catalog.h"
#include "db/ladders.h"
#include "db/leagues.h"

#include <assert.h>
#include <string.h>

#define LOOKUP_PATIENCE SECONDS(10)

enum { MAX_TASKS = 1024 };

typedef enum { TASK_LOOKING_UP, TASK_STORING, TASK_PINGING, TASK_ANSWERED } TaskStage;

typedef struct {
    Desk *desk;
    HostRequest *request;
    TaskStage stage;
    Micros since;
    Lookup *lookup;
    char *server; /* where its URL leads */
    int teams[2]; /* of a challenge */
    bool answers[2];
    TeamTrial *trial;
    Ladder ladder; /* as the writer left it */
    Error failure; /* of the database, as opposed to a refusal */
} Task;

typedef LIST(HostRequest *) Requests;

struct Desk {
    Session *session;
    const Tournament *event;
    Presences *presences;
    Lobby lobby;
    LadderRunner *runner;
    LIST(Task *) tasks;
    pthread_mutex_t mutex; /* over the rest */
    Requests inbox;
    bool is_shut;
};

static const Ladder *ladder_of(const Desk *desk) {
    return ladder_runner_ladder(desk->runner);
}

static Micros now(const Desk *desk) {
    return runtime_now(pool_runtime(desk->session->pool));
}

/* Each kind of request: what is checked on the loop, and what is stored. */

static bool check_name(Task *task, Error *error) {
    const char *name = task->request->name;
    if (!name_check(name, error))
        return false;
    /* Names are shared across tournaments, so a team with such a name would be taken for that bot.
     */
    const Strategy *strategy = catalog_find(name);
    if (strategy && name_equals(strategy->name, name))
        return REFUSE_FOR(error, CAUSE_CONFLICT,
                          "a shipped bot is called \"%s\"; choose another name", strategy->name);
    return true;
}

static void store_team(Task *task, Store *store, Error *error) {
    HostRequest *request = task->request;
    Actions actions;
    if (actions_begin(&actions, store, task->desk->event->id, NULL, error)) {
        actions.by_team = true;
        int holder = tournament_find(&actions.tournament, request->name);
        if (!teams_are_taken_in(&actions))
            error_because(error, ERROR_INPUT, CAUSE_CONFLICT, "registration is closed");
        else if (holder != NOBODY)
            error_because(error, ERROR_INPUT, CAUSE_CONFLICT, "a team is called \"%s\" already",
                          actions.tournament.entrants.items[holder].name);
        else if (actions.tournament.entrants.count >= MAX_ENTRANTS)
            error_because(error, ERROR_INPUT, CAUSE_FULL,
                          "the event has %d teams, which is the limit", MAX_ENTRANTS);
        else
            teams_join(&actions, request->name);
        request->token = actions.token;
        actions_end(&actions, error);
    }
    actions_free(&actions);
}

static bool check_change(Task *task, Error *error) {
    const HostRequest *request = task->request;
    if (request->version && *request->version && !name_check(request->version, error)) {
        error_prefix(error, "version");
        return false;
    }
    /* On a command line, a comma begins a second URL. */
    if (request->url && strchr(request->url->text, ','))
        return REFUSE(error, "an address is one URL, with no comma in it");
    if (request->url && !request->is_relayed)
        task->lookup = lookup_start(request->url->host);
    return true;
}

static bool refuse_as_taken(Error *error) {
    return REFUSE_FOR(error, CAUSE_ADDRESS_TAKEN,
                      "another team or bot has that address. A bot holds one game at a time, so "
                      "each needs its own");
}

/* Other teams' addresses are compared when this one is stored. Here it is the organizer's bots. */
static bool is_an_organizers_server(const Task *task) {
    const Desk *desk = task->desk;
    for (int team = 0; team < ladder_of(desk)->tournament.entrants.count; team++) {
        const PooledBot *bot = ladder_runner_bot(desk->runner, team);
        if (bot && !bot->is_guarded && team != task->request->team)
            FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
                if ((*endpoint)->claim &&
                    string_equals(claims_server(desk->session->claims, (*endpoint)->claim),
                                  task->server))
                    return true;
    }
    return claims_is_started_bot(desk->session->claims, task->server);
}

static bool check_destination(Task *task, Error *error) {
    const Url *url = task->request->url;
    const char *numeric = lookup_is_done(task->lookup) ? lookup_address(task->lookup) : NULL;
    if (!numeric)
        return REFUSE_FOR(error, CAUSE_UNKNOWN_HOST, "the referee cannot find a machine called %s",
                          url->host);
    switch (policy_judge(&task->desk->session->policy, numeric, url->port,
                         address_is_this_machine(numeric))) {
    case REACH_OWN_PORT:
        return REFUSE_FOR(error, CAUSE_OWN_PORT, "that is the address of this page, not of a bot");
    case REACH_LOOPBACK:
        return REFUSE_FOR(
            error, CAUSE_LOOPBACK,
            "to the referee, %s means its own machine, and that network is not allowed", url->host);
    case REACH_NOT_PUBLIC:
        return REFUSE_FOR(error, CAUSE_NOT_ALLOWED,
                          "%s is not a public address, and its network is not allowed", url->host);
    case REACH_ALLOWED:
        break;
    }
    Identity identity = identity_from_lookup(url, task->lookup);
    task->server = string_copy(identity.server);
    identity_free(&identity);
    return !is_an_organizers_server(task) || refuse_as_taken(error);
}

static void change_team(Actions *actions, const Task *task, Error *error) {
    const HostRequest *request = task->request;
    const Entrant *own = &actions->tournament.entrants.items[request->team];
    FOR_EACH (const Entrant, other, &actions->tournament.entrants)
        if (task->server && other != own && !other->withdrawn &&
            string_equals(other->server, task->server))
            refuse_as_taken(error);
    if (request->is_relayed)
        teams_set_relay(actions, request->team, request->url->text);
    else if (request->url && !(string_equals(own->address, request->url->text) &&
                               string_equals(own->server, task->server)))
        teams_set_address(actions, request->team, request->url->text, task->server);
    /* Another address may be another bot, which must not inherit the label of the old one's games.
     */
    bool has_moved = actions->done.count > 0;
    const char *version = request->version;
    if (!version && has_moved && teams_version_has_played(actions, request->team))
        version = "";
    if (version && !string_equals(own->version ? own->version : "", version))
        teams_set_version(actions, request->team, version);
    if (actions->done.count > 0 &&
        leagues_are_frozen(actions->store, actions->tournament.id, clock_calendar()))
        error_because(
            error, ERROR_INPUT, CAUSE_CONFLICT,
            "the deadline has passed, so only the organizer can change your address or version");
    if (request->available != AVAILABLE_AS_BEFORE)
        teams_set_availability(actions, request->team, request->available);
}

static void store_change(Task *task, Store *store, Error *error) {
    Actions actions;
    if (actions_begin(&actions, store, task->desk->event->id, NULL, error)) {
        actions.by_team = true;
        change_team(&actions, task, error);
        actions_end(&actions, error);
    }
    actions_free(&actions);
}

static bool check_challenge(Task *task, Error *error) {
    Desk *desk = task->desk;
    task->teams[0] = task->request->team;
    task->teams[1] = tournament_find(&ladder_of(desk)->tournament, task->request->name);
    if (task->teams[1] == NOBODY)
        return REFUSE_FOR(error, CAUSE_NO_SUCH_BOT, "no team is called \"%.100s\"",
                          task->request->name);
    for (int side = 0; side < 2; side++)
        task->answers[side] =
            presences_get(desk->presences, task->teams[side]).trouble == TROUBLE_NONE;
    return true;
}

static void store_challenge(Task *task, Store *store, Error *error) {
    int pair = 0;
    if (ladders_challenge(store, task->desk->event->id, task->teams, task->answers,
                          MAX_QUEUED_CHALLENGES, &pair, error))
        task->request->id = pair + 1;
}

static bool may_have_trial(Desk *desk, const HostRequest *request, Error *error) {
    if (!ladder_runner_bot(desk->runner, request->team))
        return REFUSE_FOR(error, CAUSE_CONFLICT, "your team has no address, or has been withdrawn");
    bool has_one = presences_get(desk->presences, request->team).trial;
    FOR_EACH (Task *, other, &desk->tasks)
        has_one |= (*other)->trial && (*other)->request->team == request->team;
    return !has_one ||
           REFUSE_FOR(error, CAUSE_CONFLICT, "your last check or practice game is still under way");
}

static bool check_trial(Task *task, Error *error) {
    Desk *desk = task->desk;
    const HostRequest *request = task->request;
    if (!may_have_trial(desk, request, error))
        return false;
    const char *strategy = request->kind == HOST_PRACTISE ? request->name : NULL;
    task->trial = trial_new(&ladder_of(desk)->tournament, request->team, strategy, request->seat,
                            request->size, error);
    return task->trial != NULL;
}

static void store_trial(Task *task, Store *store, Error *error) {
    trial_store(task->trial, store, &task->request->id, error);
}

static bool begin_hand_game(Task *task, Error *error) {
    Desk *desk = task->desk;
    HostRequest *request = task->request;
    if (request->team != NOBODY && !may_have_trial(desk, request, error))
        return false;
    LobbyTerms terms = {request->team, request->name, request->seat, request->size,
                        request->patience_ms};
    const LobbyGame *game =
        lobby_begin(&desk->lobby, &ladder_of(desk)->tournament, &terms, &request->token, error);
    if (game)
        request->view = lobby_view(game);
    return game != NULL;
}

static bool play_by_hand(Task *task, Error *error) {
    HostRequest *request = task->request;
    LobbyGame *game = lobby_find(&task->desk->lobby, request->key, error);
    if (!game || (request->kind == HOST_HAND_MOVE && !lobby_move(game, request->move, error)))
        return false;
    if (request->kind == HOST_HAND_LEAVE)
        lobby_leave(game);
    request->view = lobby_view(game);
    return true;
}

static void store_ruling(Task *task, Store *store, Error *error) {
    Ruling ruling = *task->request->ruling;
    ruling.within = task->desk->event->id;
    rule(store, &ruling, &task->request->outcome, error);
}

static const struct {
    /* Either may be NULL. */
    bool (*check)(Task *task, Error *error);
    void (*store)(Task *task, Store *store, Error *error);
} REQUESTS[HOST_REQUEST_KINDS] = {
    [HOST_JOIN] = {check_name, store_team},
    [HOST_CHANGE_TEAM] = {check_change, store_change},
    [HOST_CHALLENGE] = {check_challenge, store_challenge},
    [HOST_CHECK] = {check_trial, store_trial},
    [HOST_PRACTISE] = {check_trial, store_trial},
    [HOST_RULE] = {NULL, store_ruling},
    [HOST_HAND_BEGIN] = {begin_hand_game},
    [HOST_HAND_LOOK] = {play_by_hand},
    [HOST_HAND_MOVE] = {play_by_hand},
    [HOST_HAND_LEAVE] = {play_by_hand},
};

/* Tasks. */

/* The request is the front end's again. A task that is in the list stays there until the next tick.
 */
static void answer(Task *task) {
    if (task->lookup)
        lookup_close(task->lookup);
    if (task->trial)
        trial_free(task->trial);
    free(task->server);
    task->request->done(task->request);
    *task = (Task){task->desk, .stage = TASK_ANSWERED};
}

static void run_task(void *context, Store *store) {
    Task *task = context;
    REQUESTS[task->request->kind].store(task, store, &task->request->error);
    if (!task->request->error.kind)
        ladders_load(store, task->desk->event->id, &task->ladder, &task->failure);
}

static void on_trial_end(void *context, int team) {
    presences_set_trial(((Desk *)context)->presences, team, 0);
}

static void on_task_stored(void *context) {
    Task *task = context;
    Desk *desk = task->desk;
    HostRequest *request = task->request;
    if (!request->error.kind && !task->failure.kind)
        ladder_runner_follow(desk->runner, &task->ladder, &(LadderSteps){0});
    session_fail(desk->session, &task->failure);
    error_clear(&task->failure);
    ladder_free(&task->ladder);
    if (task->trial && !request->error.kind) {
        presences_set_trial(desk->presences, request->team, request->id);
        trial_start(task->trial, desk->session, on_trial_end, desk);
        task->trial = NULL;
    }
    task->stage = TASK_PINGING;
    task->since = now(desk);
    if (!task->lookup || request->error.kind)
        answer(task);
}

static void store_task(Task *task) {
    task->stage = TASK_STORING;
    writer_submit(task->desk->session->writer, (WriterJob){run_task, on_task_stored, task});
}

static void refuse_as_stopping(HostRequest *request) {
    error_set(&request->error, ERROR_SYSTEM, "the referee is not running just now");
}

static void begin_task(Desk *desk, HostRequest *request) {
    Task *task = NEW(Task);
    *task = (Task){desk, request, TASK_LOOKING_UP, now(desk)};
    bool may_be_a_teams = request->kind != HOST_JOIN && request->kind != HOST_RULE;
    if (session_is_interrupted(desk->session))
        refuse_as_stopping(request);
    else if (desk->tasks.count >= MAX_TASKS && request->kind != HOST_RULE)
        error_because(&request->error, ERROR_INPUT, CAUSE_FULL,
                      "too many requests are waiting; try again in a moment");
    else if (may_be_a_teams && request->team >= ladder_of(desk)->tournament.entrants.count)
        error_because(&request->error, ERROR_INPUT, CAUSE_CONFLICT,
                      "your team is only just being entered; try again");
    else if (REQUESTS[request->kind].check)
        REQUESTS[request->kind].check(task, &request->error);
    if (request->error.kind || !REQUESTS[request->kind].store) {
        answer(task);
        free(task);
        return;
    }
    LIST_PUSH(&desk->tasks, task);
    if (!task->lookup)
        store_task(task);
}

/* A bot that is in a game cannot be pinged, but what it last did there will do. */
static bool has_been_pinged(const Task *task) {
    const Desk *desk = task->desk;
    PooledBot *bot = ladder_runner_bot(desk->runner, task->request->team);
    Micros patience =
        2 * MILLISECONDS(desk->event->timeout_ms) + SECONDS(1); /* to connect, and to answer */
    if (!bot || session_is_interrupted(desk->session) || now(desk) - task->since > patience)
        return true;
    return bot->endpoints.items[0]->witness.answered_at >= task->since ||
           pooled_bot_call(bot, task->since) != BOT_UNHEARD;
}

static void advance_task(Task *task) {
    Desk *desk = task->desk;
    if (task->stage == TASK_PINGING && has_been_pinged(task)) {
        presences_update(desk->presences, desk->runner);
        answer(task);
    } else if (task->stage == TASK_LOOKING_UP && session_is_interrupted(desk->session)) {
        refuse_as_stopping(task->request);
        answer(task);
    } else if (task->stage == TASK_LOOKING_UP &&
               (lookup_is_done(task->lookup) || now(desk) - task->since > LOOKUP_PATIENCE)) {
        if (check_destination(task, &task->request->error))
            store_task(task);
        else
            answer(task);
    }
}

static Requests empty_inbox(Desk *desk) {
    pthread_mutex_lock(&desk->mutex);
    Requests requests = desk->inbox;
    desk->inbox = (Requests){0};
    pthread_mutex_unlock(&desk->mutex);
    return requests;
}

bool desk_advance(Desk *desk, LadderRunner *runner) {
    desk->runner = runner;
    Requests requests = empty_inbox(desk);
    FOR_EACH (HostRequest *, request, &requests)
        begin_task(desk, *request);
    free(requests.items);
    int kept = 0;
    FOR_EACH (Task *, task, &desk->tasks) {
        advance_task(*task);
        if ((*task)->stage == TASK_ANSWERED)
            free(*task);
        else
            desk->tasks.items[kept++] = *task;
    }
    desk->tasks.count = kept;
    return lobby_tend(&desk->lobby) || desk->tasks.count > 0;
}

void desk_submit(Desk *desk, HostRequest *request) {
    pthread_mutex_lock(&desk->mutex);
    bool is_shut = desk->is_shut;
    if (!is_shut)
        LIST_PUSH(&desk->inbox, request);
    pthread_mutex_unlock(&desk->mutex);
    if (is_shut) {
        refuse_as_stopping(request);
        request->done(request);
    }
}

void desk_shut(Desk *desk) {
    pthread_mutex_lock(&desk->mutex);
    desk->is_shut = true;
    pthread_mutex_unlock(&desk->mutex);
    Requests requests = empty_inbox(desk);
    FOR_EACH (HostRequest *, request, &requests)
        desk_submit(desk, *request);
    free(requests.items);
}

Desk *desk_new(Session *session, const Tournament *event, Presences *presences) {
    Desk *desk = NEW(Desk);
    *desk = (Desk){session, event, presences, {session, presences}};
    pthread_mutex_init(&desk->mutex, NULL);
    return desk;
}

void desk_free(Desk *desk) {
    assert(desk->is_shut && desk->tasks.count == 0);
    pthread_mutex_destroy(&desk->mutex);
    lobby_free(&desk->lobby);
    free(desk->tasks.items);
    free(desk);
}
