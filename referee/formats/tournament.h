/* A tournament's settings and entrants: all that is needed to play it again. */
#pragma once

#include "referee/game/record.h"
#include "referee/rules/openings.h"
#include "referee/stats/standings.h"

#define OPENINGS_CORNERS "corners"
#define OPENINGS_RANDOM "random"

enum {
    MAX_ENTRANTS = 2000,
    MAX_GAMES = 100000000,
    MAX_PAIRS = 10000000,
    MAX_ROUNDS = 200,
};

/* In place of an entrant's number. */
enum { NOBODY = -1 };
/* The entrants of a gate or a diff. */
enum { VERSION_NEW, VERSION_OLD, DIFF_OPPONENT };

/* What a tournament is for. Its format, a separate matter, decides who plays whom. */
typedef enum {
    PURPOSE_EVENT,  /* ranks its entrants, and an organizer can change it */
    PURPOSE_GATE,   /* tests a version against an older one, and may stop early */
    PURPOSE_DIFF,   /* compares two versions' moves */
    PURPOSE_CASUAL, /* a single game, or an exam */
} Purpose;

typedef struct Format Format;

/* An entrant's number is its place in the list, and never changes. */
typedef struct {
    char *name;
    char *lineage; /* the name it has across tournaments, if that is not `name` */
    char *version; /* NULL leaves it to the bot's /ping */
    char *address; /* how to reach or start it; see arena/address.h. Empty for a team that has given
                      none. */
    char *server;  /* where that led, if the team gave it itself; NULL if the organizer did */
    bool is_unnamed; /* so its name is its host and port, which the web page must not show */
    int seeding;     /* from a roster's seed column, where 1 is the strongest; 0 for none */
    bool withdrawn;
    bool disqualified;  /* so it is withdrawn too, and its games count for nobody */
    double adjustment;  /* added to its points by rulings; whole, except in a ladder */
    bool seed_is_fixed; /* to replay a stored game */
    uint32_t fixed_seed;
} Entrant;

typedef LIST(Entrant) Entrants;

/* When a league ends, and when its versions are frozen. Each is 0 for never. */
typedef struct {
    int most_games;
    Micros ends_at, deadline_at;
    int rest_ms; /* that a bot gets between two matches */
} LeagueTerms;

/* Release with tournament_free(). */
typedef struct Tournament {
    int64_t id; /* 0 until stored */
    char *name;
    const char *kind; /* this and the next two are set by tournament_set_kind() */
    Purpose purpose;
    const Format *format;
    uint64_t seed;
    int pairs, rounds;
    /* In a gauntlet that grades a class: so many of the first entrants are benchmarks, and the rest
     * are students. Otherwise 0. */
    int benchmarks;
    /* A bot that will not start forfeits, and bots that have only each other left to play, and are
     * all absent, are withdrawn. Otherwise either stops the run. */
    bool keeps_going;
    int timeout_ms, grace_ms, outage_wait_ms;
    int margin_ms;   /* a reply is accepted so much later than the limit that the bot is told of */
    int concurrency; /* 0 leaves it to the arena */
    int instances;
    int shard;  /* this part, from 1, or 0 for the whole */
    int shards; /* how many it was split into, or 0 */
    SizeSet sizes;
    char *opening_source; /* OPENINGS_CORNERS, OPENINGS_RANDOM or a file's name */
    Openings openings;
    char *directory;        /* where commands run */
    char *ca_file;          /* the certificates to trust; NULL for the system's */
    char *allowed_networks; /* for teams' addresses, as networks_parse() reads them; may be NULL */
    LeagueTerms terms;
    Micros created_at;  /* 0 until it is read from the database */
    bool has_join_code; /* so teams have been invited to it */
    Entrants entrants;
    bool third_place;  /* a knockout, or a hosted event's final, has a match for it */
    bool holds_rounds; /* in a knockout, or a hosted event's final, the organizer starts each one */
    bool hidden;       /* from the web page and from all history */
    bool finished;
    int64_t last_action; /* of those in the database when it was read */
} Tournament;

/* Its games are listed, but not ranked or rated, and it is not resumed. */
bool tournament_is_casual(const Tournament *tournament);
/* Where two versions are compared, a forfeit would say nothing, so absence is an error. */
bool tournament_allows_forfeits(const Tournament *tournament);
/* Are its matches drawn from results as it goes, rather than known from the start? */
bool tournament_draws_from_results(const Tournament *tournament);
/* Can teams enter it themselves, under `kings host`? It then has no schedule, and may have no
 * entrants. */
bool tournament_is_hosted(const Tournament *tournament);
/* Its teams serve themselves. A league with no join code can be played without a host. */
bool tournament_needs_host(const Tournament *tournament);
bool tournament_is_league(const Tournament *tournament);
bool tournament_has_bracket(const Tournament *tournament);
/* Do points decide its ranks, so that giving or taking some has a meaning? */
bool tournament_ranks_by_points(const Tournament *tournament);
/* Does the organizer choose `rounds`? */
bool tournament_has_rounds(const Tournament *tournament);
/* So many entrants keep their place when lots are drawn: those whom a gauntlet's others play. */
int tournament_fixed_entrants(const Tournament *tournament);
Ranking tournament_ranking(const Tournament *tournament);
/* For an event: how many matches the busiest entrant plays. */
int tournament_count_rounds(const Tournament *tournament);
/* How many games it will take, level ties aside. */
int64_t tournament_count_games(const Tournament *tournament);
/* The round as part of a game's key, or 0: only in drawn rounds can two meet twice on one pair. */
int tournament_stage(const Tournament *tournament, int round);

/* Are the openings made from the seed and the sizes, as opposed to listed? */
bool tournament_generates_openings(const Tournament *tournament);
/* Leaves listed ones alone. Loading does not do this, since few readers need them. */
void tournament_generate_openings(Tournament *tournament);
uint64_t tournament_lot(const Tournament *tournament, int number);
/* Orders the entrants from `first` on by lot, so that the order they were listed in has no effect.
 */
void tournament_draw_lots(Tournament *tournament, int first);
/* The entrant of that name, in any letter case, or NOBODY. */
int tournament_find(const Tournament *tournament, const char *name);
Opening tournament_opening(const Tournament *tournament, int pair);
/* A record of the fixture, ready to be played. Release with record_free(). */
GameRecord tournament_deal(const Tournament *tournament, Fixture fixture);
/* Fails, and says what the bot must add, if the record `is_declined`. */
bool tournament_check_played(const Tournament *tournament, const GameRecord *record, Error *error);
void tournament_free(Tournament *tournament);

/* As on a command line: NAME[@VERSION]=ADDRESS. Caller frees. */
char *entrant_word(const Entrant *entrant);
/* To enter it in another tournament. */
Entrant entrant_copy(const Entrant *entrant);
void entrant_free(Entrant *entrant);
void entrants_free(Entrants *entrants);
