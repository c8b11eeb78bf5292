#include "app/presence.h"

#include "referee/arena/remote.h"

#include <stdio.h>

static Trouble trouble_of(const Evidence *evidence, bool is_relayed) {
    switch (evidence->delivery) {
    case DELIVERY_FORBIDDEN:
        return TROUBLE_NOT_ALLOWED;
    case DELIVERY_UNKNOWN_HOST:
        return TROUBLE_UNKNOWN_HOST;
    case DELIVERY_REFUSED:
        return is_relayed ? TROUBLE_RELAYED_CLOSED : TROUBLE_CLOSED;
    case DELIVERY_NO_CONNECTION:
        return is_relayed ? TROUBLE_NO_RELAY : TROUBLE_SILENT;
    case DELIVERY_LATE:
        return is_relayed ? TROUBLE_RELAYED_SILENT : TROUBLE_SILENT;
    case DELIVERY_UNTRUSTED:
        return TROUBLE_CERTIFICATE;
    default:
        return TROUBLE_BAD_REPLY;
    }
}

static void describe_bot(const PooledBot *bot, Presence *presence) {
    const char *detail = "";
    presence->trouble = bot ? TROUBLE_NOT_ASKED_YET : TROUBLE_NO_ADDRESS;
    if (bot && pooled_bot_error(bot)) {
        presence->trouble = TROUBLE_CLOSED;
        detail = "it did not start";
    } else if (bot && pooled_bot_is_absent(bot)) {
        const Absence *absence = remote_absence(bot->endpoints.items[0]);
        presence->trouble = trouble_of(&absence->evidence, bot->address.is_relayed);
        detail = absence->detail;
    } else if (bot) {
        FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
            if ((*endpoint)->witness.answered_at && (*endpoint)->status != ENDPOINT_ABSENT)
                presence->trouble = TROUBLE_NONE;
    }
    snprintf(presence->detail, sizeof presence->detail, "%s", detail);
}

void presences_init(Presences *presences) {
    pthread_mutex_init(&presences->mutex, NULL);
    for (int team = 0; team < MAX_ENTRANTS; team++)
        presences->of_team[team].trouble = TROUBLE_NOT_ASKED_YET;
}

void presences_update(Presences *presences, const LadderRunner *runner) {
    pthread_mutex_lock(&presences->mutex);
    for (int team = 0; team < ladder_runner_ladder(runner)->tournament.entrants.count; team++)
        describe_bot(ladder_runner_bot(runner, team), &presences->of_team[team]);
    pthread_mutex_unlock(&presences->mutex);
}

void presences_set_trial(Presences *presences, int team, int64_t trial) {
    pthread_mutex_lock(&presences->mutex);
    presences->trials += (trial != 0) - (presences->of_team[team].trial != 0);
    presences->of_team[team].trial = trial;
    pthread_mutex_unlock(&presences->mutex);
}

Presence presences_get(Presences *presences, int team) {
    if (team < 0 || team >= MAX_ENTRANTS)
        return (Presence){TROUBLE_NO_ADDRESS};
    pthread_mutex_lock(&presences->mutex);
    Presence presence = presences->of_team[team];
    pthread_mutex_unlock(&presences->mutex);
    return presence;
}

void presences_free(Presences *presences) {
    pthread_mutex_destroy(&presences->mutex);
}
