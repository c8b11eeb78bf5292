/* What the web page shows of tournaments and bots. Casual games are left out, and tournament 0 is
 * all history. */
#pragma once

#include "base/names.h"
#include "db/history.h"
#include "referee/game/bulletin.h"
#include "referee/stats/elo.h"

/* From now on the store reads `unnamed-N` for a bot that goes by its address, and cannot write. */
bool statistics_use_public_names(Store *store, Error *error);

/* Changes with every game, draw, challenge, action, verdict and tournament, and reads the same in
 * every store. Caller frees. */
char *statistics_revision(Store *store);
/* Changes with any commit, and when a referee starts, stops or waits. It can only be compared with
 * an earlier one of the same store. Caller frees. */
char *statistics_fingerprint(Store *store, Error *error);

/* The id of the tournament of that name, or of the latest for NULL. 0 if there is none. */
int64_t statistics_find_tournament(Store *store, const char *name, Error *error);
/* Does the tournament have more games, or more entrants, than that? */
bool statistics_exceed(Store *store, int64_t tournament, int games, int entrants);

typedef struct {
    const char *name, *kind;
    int entrants, games, planned_games, timeout_ms;
    Micros started_at, finished_at; /* the second is 0 until it has finished */
    bool is_running;
    double seconds_left; /* negative unless it is running, and has played enough to tell */
    Wait wait;
    Strings awaited; /* the names of those in `wait` */
} TournamentSummary;

typedef void TournamentVisitor(void *context, const TournamentSummary *summary);

/* Newest first. The strings last only for the visit. */
bool statistics_list_tournaments(Store *store, int64_t tournament, TournamentVisitor *visit,
                                 void *context, Error *error);

/* Has that bot entered a tournament, and has that version, if one is named, played in one? */
bool statistics_has_player(Store *store, PlayerFilter player);
/* What all history calls an entrant that played with that version. Caller frees. */
char *statistics_label(Store *store, int64_t tournament, int entrant, const char *version);

/* Shares of the time limit. Most bots use a tiny one, so the steps grow. */
enum { REPLY_STEPS = 8 };
extern const double REPLY_SHARES[REPLY_STEPS];

typedef struct {
    int wins, losses;
} WinsAndLosses;

/* A score for each name. */
typedef struct {
    Names names;
    LIST(WinsAndLosses) scores; /* in the order of `names` */
} NamedScores;

/* A timeout counts as a reply that took the whole limit. Otherwise the slowest bot, whose slow
 * replies never arrive, would look fast. */
typedef struct {
    int64_t count;
    int timeouts;
    Micros total, slowest;
} ReplyTotals;

typedef struct {
    char *version; /* "" for the games in which the bot gave none */
    char *bot;     /* what the tournament, or all history, calls it */
    WinsAndLosses all;
    int faults, by_withdrawal; /* the second are some of the first */
    ReplyTotals replies;
    NamedScores siblings; /* against the bot's other versions */
    Rating rating;        /* only a league stores one */
    int64_t last_game;    /* 0 if all its games were forfeits */
} VersionProfile;

enum { MOST_VERSIONS_COMPARED = 20 };

/* One bot's results. Release with bot_profile_free(). */
typedef struct {
    char *name; /* the bot's name across tournaments; NULL if there is no such bot */
    WinsAndLosses all, sizes[MAX_SIZE + 1], seats[SEATS], endings[REASON_COUNT];
    WinsAndLosses by_withdrawal; /* some of the games that ended in absence */
    NamedScores opponents;
    ReplyTotals replies;
    int limit_ms;                   /* of its latest game */
    int games_by_step[REPLY_STEPS]; /* by the share that the slowest reply took */
    /* The latest to play, newest first, whichever version or entrant the rest is about. */
    LIST(VersionProfile) versions;
} BotProfile;

bool statistics_profile(Store *store, int64_t tournament, PlayerFilter player, BotProfile *profile,
                        Error *error);
void bot_profile_free(BotProfile *profile);
