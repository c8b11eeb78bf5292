/*
 * A match teaches most when its result is in doubt and the gap between the two teams is poorly
 * known: its worth is p(1 - p) times the variance of that gap. Every free team gets a match, the
 * worthiest first.
 *
 * A free team may book one that is still playing, and wait for it. Otherwise the only free teams
 * would often be the two whose match has just ended, and two slow bots would never be free
 * together. Two playing teams that suit each other best are kept for each other until one is free,
 * unless that would leave a free team with nobody.
 */
#include "referee/formats/league.h"

#include "referee/formats/format.h"

/* A match that cannot begin at once must be this many times as good, since a bot idles for it. */
#define COST_OF_WAITING 4.0

enum { ERROR_OF_UNRATED = 2000, VERSIONS_RATED_TOGETHER = 600 };

static double worth_of(const LeagueTeam *a, const LeagueTeam *b) {
    Rating first = a->rating.rated ? a->rating : (Rating){.error = ERROR_OF_UNRATED};
    Rating second = b->rating.rated ? b->rating : (Rating){.error = ERROR_OF_UNRATED};
    double p = elo_expected_score(first.elo - second.elo);
    double worth = p * (1 - p) * (first.error * first.error + second.error * second.error);
    return a->is_playing || b->is_playing ? worth / COST_OF_WAITING : worth;
}

static bool have_just_met(const LeagueTeam *teams, int a, int b, int memory) {
    for (int i = 0; i < memory; i++)
        if (teams[a].recent[i] == b || teams[b].recent[i] == a)
            return true;
    return false;
}

static bool can_be_booked(const LeagueTeam *team) {
    return team->is_present && !team->is_booked;
}

static Pairings list_candidates(const LeagueTeam *teams, int count) {
    int present = 0;
    for (int team = 0; team < count; team++)
        present += teams[team].is_present;
    /* n teams with a memory of m rule out fewer than n m of their n (n - 1) / 2 pairings. */
    int memory = LESSER(LEAGUE_RECENT_OPPONENTS, (present - 1) / 2);
    Pairings candidates = {0};
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count && can_be_booked(&teams[a]); b++)
            if (can_be_booked(&teams[b]) && !have_just_met(teams, a, b, memory))
                LIST_PUSH(&candidates, (Pairing){{a, b}, worth_of(&teams[a], &teams[b])});
    return candidates;
}

static int by_worth(const void *left, const void *right) {
    const Pairing *a = left, *b = right;
    if (a->worth != b->worth)
        return COMPARE(b->worth, a->worth);
    return a->teams[0] != b->teams[0] ? COMPARE(a->teams[0], b->teams[0])
                                      : COMPARE(a->teams[1], b->teams[1]);
}

typedef enum { UNPAIRED, KEPT, PAIRED } Fate;

/* Goes down the list, and pairs any two teams whose fates are no worse than `spare`. */
static void pick(const Pairings *candidates, const LeagueTeam *teams, Fate spare, Fate *fates,
                 Pairings *picked) {
    FOR_EACH (const Pairing, each, candidates) {
        int a = each->teams[0], b = each->teams[1];
        if (fates[a] > spare || fates[b] > spare)
            continue;
        fates[a] = fates[b] = teams[a].is_playing && teams[b].is_playing ? KEPT : PAIRED;
        if (fates[a] == PAIRED)
            LIST_PUSH(picked, *each);
    }
}

Pairings league_pair(const LeagueTeam *teams, int count, int most) {
    Pairings candidates = list_candidates(teams, count), picked = {0};
    memory_sort(candidates.items, candidates.count, sizeof *candidates.items, by_worth);
    Fate *fates = NEW_ARRAY(Fate, count);
    pick(&candidates, teams, UNPAIRED, fates, &picked);
    pick(&candidates, teams, KEPT, fates, &picked);
    picked.count = LESSER(picked.count, most);
    free(fates);
    free(candidates.items);
    return picked;
}

double league_points(Rating rating, double missed) {
    return rating.elo - rating.error - LEAGUE_COST_OF_MISSING * missed;
}

int league_versions_rated(int teams) {
    return GREATER(2, VERSIONS_RATED_TOGETHER / GREATER(teams, 1));
}

const Format FORMAT_LEAGUE = {.is_hosted = true, .ranking = RANK_AS_LEAGUE};
